import { readFile } from "node:fs/promises";
import { join } from "node:path";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from "vitest";
import { chromiumPath, launchChromium, noChromium } from "../support/browser.ts";

const desk = { colorScheme: "light", viewport: { width: 1100, height: 800 } } as const;
const phone = { colorScheme: "dark", viewport: { width: 320, height: 640 } } as const;

interface Site {
  url: string;
  /** Is typed in when the page asks for it. */
  key?: string;
  /** The only other origin that the page may call. */
  fileOrigin?: string;
}

/**
 * Gives this file's tests a browser, or skips them. `start` runs before the first, and puts what it starts in `running`.
 * Every visit ends by checking that the page threw nothing, kept to its policy and its host, and had no key in a URL.
 */
export function useBrowser(
  start: (running: AsyncDisposableStack) => Promise<unknown>,
  microphone?: () => Promise<string>,
) {
  const running = new AsyncDisposableStack();
  let browser: Browser;
  beforeEach(({ skip }) => skip(!chromiumPath, noChromium));
  beforeAll(async () => {
    if (!chromiumPath) return;
    const launch = async () => running.use(await launchChromium({ microphone: await microphone?.() }));
    [browser] = await Promise.all([launch(), start(running)]);
  });
  afterAll(() => running.disposeAsync());

  return async function visit({ url, key, fileOrigin }: Site, fragment = "", options: BrowserContextOptions = {}) {
    const permissions = ["clipboard-read", "clipboard-write", "microphone"];
    const context = await browser.newContext({ ...desk, locale: "en-US", permissions, ...options });
    context.setDefaultTimeout(45_000);
    const page = await context.newPage();
    const [urls, complaints]: string[][] = [[], []];
    context.on("request", (request) => urls.push(request.url()));
    page.on("framenavigated", (frame) => urls.push(frame.url()));
    page.on("pageerror", ({ stack }) => complaints.push(`${stack}`));
    page.on("console", (message) => {
      // Chromium logs each answer of 400 or more, and tests ask for some.
      if (message.type() === "error" && !/^Failed to load resource/.test(message.text()))
        complaints.push(message.text());
    });
    onTestFinished(async () => {
      await context.close();
      expect(complaints).toEqual([]);
      // Chromium draws a video's controls from `data:` URLs.
      const origins = urls.filter((seen) => !seen.startsWith("data:")).map((seen) => new URL(seen).origin);
      expect(origins.filter((origin) => origin !== url && origin !== fileOrigin)).toEqual([]);
      expect(urls.filter((seen) => key && decodeURIComponent(seen).includes(key))).toEqual([]);
    });

    await page.goto(`${url}/${fragment}`);
    if (key) await enterKey(page, key);
    await heading(page)
      .filter({ hasNotText: key ? "needs a key" : undefined })
      .waitFor();
    return page;
  };
}

export const heading = (page: Page) => page.getByRole("heading", { level: 1 });
export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });
export const link = (within: Page | Locator, name: string | RegExp) => within.getByRole("link", { name, exact: true });
export const clipboardOf = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
export const idOf = (page: Page) => page.url().split("/").at(-1);

/** Waits until the element has this text in it. */
export async function shows(element: Locator, text: string | RegExp, timeout = 20_000) {
  await expect.poll(async () => (await element.allInnerTexts()).join("\n"), { timeout, interval: 25 }).toMatch(text);
}

export async function enterKey(page: Page, key: string) {
  await page.getByLabel("Key").fill(key);
  await page.keyboard.press("Enter");
}

type Files = Parameters<Locator["setInputFiles"]>[0];

export async function choose(page: Page, files: Files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose files").click()]);
  await chooser.setFiles(files);
}

/** Sends what the form holds, and gives the attachments' cards once they have been read. */
export async function send(page: Page, files?: Files) {
  if (files) await choose(page, files);
  await button(page, /^Read /).click();
  await page.getByRole("article").first().waitFor();
  return page.getByRole("article");
}

export async function downloadBy(clicked: Locator) {
  const [download] = await Promise.all([clicked.page().waitForEvent("download"), clicked.click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** Presses Tab until the element has the focus. */
export async function tabTo(element: Locator) {
  for (let presses = 0; presses < 40; presses += 1) {
    if (await element.evaluate((node) => node === document.activeElement)) return;
    await element.page().keyboard.press("Tab");
  }
  throw new Error(`Tab does not reach ${element}.`);
}

/** Runs axe on what shows now, in light on a desk and in dark on a narrow phone. Neither may scroll sideways. */
export async function expectAccessible(page: Page, name: string) {
  // Only the debugger can get a script past the page's policy.
  const session = await page.context().newCDPSession(page);
  if (!(await page.evaluate(() => "axe" in window))) await session.send("Runtime.evaluate", { expression: axe.source });
  await session.detach();

  for (const { colorScheme, viewport } of [phone, desk]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize(viewport);
    const found = await page.evaluate(async () => {
      const options = { preload: false, resultTypes: ["violations"], rules: { "target-size": { enabled: true } } };
      const { violations } = await window.axe.run(options);
      const { scrollWidth, clientWidth } = document.documentElement;
      return {
        violations: violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`),
        ),
        overflow: Math.max(0, scrollWidth - clientWidth),
      };
    });
    expect.soft(found, `${name}, in ${colorScheme}`).toEqual({ violations: [], overflow: 0 });
    const folder = process.env.MEDIABUS_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true });
  }
}
