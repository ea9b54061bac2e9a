// The page keeps up with the server, and keeps what its user has done.
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { generate, voice } from "../support/fixtures.ts";
import { vendorReplies } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { named } from "./samples.ts";
import { main, newTenant, reader, respondWith, rows, serve, textFile, useTenants } from "./tenants.ts";
import { button, choose, downloadBy, enterKey, expectAccessible, heading, idOf, link, send, shows } from "./visit.ts";

const visit = useTenants();
const focused = (page: Page) => page.evaluate(() => document.activeElement.tagName);
const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

describe("two tabs", () => {
  test("forget and take a key together", async () => {
    const [first, second] = [await newTenant("first"), await newTenant("second")];
    const page = await visit(first);
    const other = await page.context().newPage();
    await other.goto(`${serve.url}/#/history`);
    await shows(heading(other), "History");
    await button(page, "Forget key").click();
    await shows(heading(other), "needs a key");
    await enterKey(page, second.key);
    await shows(other.getByRole("banner"), "second");
  });

  test("a late refusal of an earlier key leaves the new one alone", async () => {
    const page = await visit(await newTenant());
    const [asked, refusal] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    await page.route("**/v1/messages", async (route) => {
      asked.resolve();
      await refusal.promise;
      await route.fulfill({ status: 401, json: { error: { message: "Revoked." } } });
    });
    await choose(page, await named("a.txt", Buffer.from("Words.")));
    await button(page, "Read it").click();
    await asked.promise;
    await button(page, "Forget key").click();
    const { key } = await newTenant("later");
    await enterKey(page, key);
    await shows(page.getByRole("banner"), "later");
    await Promise.all([page.waitForResponse("**/v1/messages"), refusal.resolve()]);
    await link(page, "Usage").click();
    await shows(main(page), "No usage");
    expect(await page.evaluate(() => localStorage["mediabus-key"])).toBe(key);
  });
});

describe("music", () => {
  test("the form outlasts a look elsewhere, and shows a wrong length under closed options", async () => {
    const page = await visit(await newTenant(), "#/music");
    await page.getByLabel("Prompt").fill("A march");
    await page.getByText("Options").click();
    await page.getByLabel("Lyrics").fill("Left, right");
    await link(page, "Usage").click();
    await page.goBack();
    expect([await page.getByLabel("Prompt").inputValue(), await page.getByLabel("Lyrics").inputValue()]).toEqual([
      "A march",
      "Left, right",
    ]);

    await page.getByLabel("Length").fill("0");
    await page.getByText("Options").click();
    await button(page, "Make the track").click();
    await expect.poll(() => page.evaluate(() => document.activeElement.getAttribute("name"))).toBe("durationSeconds");
  });

  test("a task with no track shows its lyrics, is tried again, and is erased", async () => {
    const tenant = await newTenant();
    const order = { prompt: "Endless, comfy:running", lyrics: "Round and round" };
    const { taskId } = await tenant.ok("POST", "/v1/music", order);
    const page = await visit(tenant, `#/tasks/${taskId}`);
    await button(page, "Cancel").press("Enter");
    await shows(main(page), /cancelled.*Round and round/s);
    expect(await focused(page)).not.toBe("BODY");
    await link(page, "Try again").click();
    expect([await page.getByLabel("Prompt").inputValue(), await page.getByLabel("Lyrics").inputValue()]).toEqual(
      Object.values(order),
    );

    const stranger = await newTenant();
    expect((await stranger.ok("POST", "/v1/erase", { taskId })).counts.tasks).toBe(0);
    await page.goBack();
    await button(page, "Erase").click();
    await button(page, "Erase for good").click();
    await shows(main(page), "Nothing here yet");
    expect((await tenant.request("GET", `/v1/music/${taskId}`)).status).toBe(404);
  });

  test("a track downloads under its prompt's name, and today's cost stands beside today's messages", async () => {
    const tenant = await newTenant();
    const { taskId } = await tenant.ok("POST", "/v1/music?wait=30", { prompt: "Rain on a tin roof" });
    await tenant.send();
    const page = await visit(tenant, `#/tasks/${taskId}`);
    expect((await downloadBy(button(page, "Download"))).name).toBe("Rain_on_a_tin_roof.flac");
    await link(page, "Usage").click();
    await shows(main(page), /Messages today\s+1\s+Cost today\s+\$0\.[1-9]/);
  });
});

describe("the history", () => {
  test("shows what comes, goes on after Show older, and is found again by Back", async () => {
    const tenant = await newTenant();
    const page = await visit(tenant, "#/history");
    await shows(main(page), "Nothing here yet");
    const seen = Promise.withResolvers<void>();
    respondWith(() => seen.promise.then(() => vendorReplies.openAiTranscription("At last.")));
    await tenant.send({}, { wait: 0 });
    await shows(rows(page), "reading");
    for (let at = 0; at < 27; at += 1) await tenant.send({ file: textFile(`note-${at}.txt`) });
    await shows(rows(page).first(), "note-26.txt");
    await button(page, "Show older").press("Enter");
    await shows(rows(page).nth(27), "reading");
    expect(await focused(page)).not.toBe("BODY");
    seen.resolve();
    await shows(rows(page).nth(27), "audio ok");

    await link(page, "note-0.txt").scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    await link(page, "note-0.txt").click();
    await shows(heading(page), "note-0.txt");
    await page.goBack();
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(top);
    expect([top > 500, await rows(page).count()]).toEqual([true, 28]);
  });

  test("with no stream, Filter and History read it again", async () => {
    const tenant = await newTenant();
    const page = await visit(tenant);
    await page.route("**/v1/events?*", (route) => route.abort());
    await link(page, "History").click();
    await shows(main(page), "Nothing here yet");
    await tenant.send({ file: textFile("first.txt") });
    await link(page, "History").click();
    await shows(rows(page), "first.txt");

    await page.getByLabel("Session").fill("chat:1");
    await button(page, "Filter").click();
    await shows(main(page), "This session has nothing");
    await tenant.send({ file: textFile("second.txt"), sessionKey: "chat:1" });
    await button(page, "Filter").click();
    await shows(rows(page), "second.txt");
  });

  test("long session keys differ and lead to their messages, and erasing one names it and its count", async () => {
    const tenant = await newTenant();
    for (const end of ["one", "two"])
      await tenant.send({ file: textFile(`${end}.txt`), sessionKey: `${"group:".repeat(50)}${end}` });
    const page = await visit(tenant, "#/history");
    await link(page, /….*:one$/).click();
    await expect.poll(() => rows(page).allInnerTexts()).toEqual([expect.stringContaining("one.txt")]);
    await button(page, "Erase this session").click();
    await shows(page.getByRole("dialog"), /Erase the session group:.*:one\?\s+Its 1 message and 0 tasks/);
  });
});

test("erasing what is already erased just ends", async () => {
  const tenant = await newTenant();
  const page = await visit(tenant);
  await send(page, await named("secret.txt", Buffer.from("Private words.")));
  await tenant.ok("DELETE", `/v1/messages/${idOf(page)}`);
  await button(page, "Erase").click();
  await button(page, "Erase for good").click();
  await shows(main(page), "Nothing here yet");
});

test("a file that could not be fetched is tried again, and one that is gone is called so", async () => {
  const tenant = await newTenant();
  const { messageId } = await tenant.send();
  const [{ url }] = (await tenant.ok("GET", `/v1/messages/${messageId}`)).files;
  const isFile = ({ pathname }: URL) =>
    pathname.split("/")[1] === new URL(url).pathname.split("/")[1] &&
    !/^\/v1\/(messages|service|events)/.test(pathname);
  const page = await visit(tenant);
  let status = 503;
  await page.route(isFile, (route) => (status === 200 ? route.continue() : route.fulfill({ status })));
  await page.goto(`${serve.url}/#/messages/${messageId}`);
  await shows(main(page), "could not be fetched");
  status = 200;
  await button(page, "Try again").click();
  await button(page, "Play").click();
  await shows(main(page), /0:0[1-3] \//);

  status = 404;
  await page.reload();
  await shows(main(page), "no longer has this file");
});

test("one player gives way to the next", async () => {
  const page = await visit(await newTenant());
  const long = await generate("twenty.ogg", voice(20));
  const cards = await send(page, [await named("a.ogg", long), await named("b.ogg", long)]);
  await button(cards.nth(0), "Play").click();
  await button(cards.nth(0), "Pause").waitFor();
  await button(cards.nth(1), "Play").click();
  await button(cards.nth(1), "Pause").waitFor();
  await button(cards.nth(0), "Play").waitFor({ timeout: 5000 });
});

test("an error goes with its cause, and the focus stays in the form when a file is removed", async () => {
  const page = await visit(await newTenant());
  await choose(page, await named("huge.bin", Buffer.alloc(20_000_001)));
  await button(page, "Read it").click();
  await shows(page.getByRole("alert"), "takes at most");
  await button(page, "Remove huge.bin").press("Enter");
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
  expect(await page.evaluate(() => document.activeElement.closest("form"))).not.toBeNull();
});

test("on a phone nothing is too small, and the lit word stays on the screen", async () => {
  const page = await visit(await newTenant(), "", phone);
  const tooSmall = () =>
    page
      .locator(".button, input:not([type=checkbox], [type=range]), textarea, select")
      .evaluateAll((nodes) =>
        nodes
          .filter(
            (node) =>
              node.checkVisibility() &&
              (node.getBoundingClientRect().height < 44 ||
                (!node.matches(".button") && Number.parseFloat(getComputedStyle(node).fontSize) < 16)),
          )
          .map((node) => node.outerHTML),
      );
  await page.getByText("Options").click();
  expect(await tooSmall()).toEqual([]);

  const sentence = "These words take up several lines of a narrow screen, as those of a long voice note do.";
  const segments = Array.from({ length: 14 }, (_, at) => ({ start: at, end: at + 0.9, text: `${sentence} ${at}.` }));
  reader.next({ json: { text: segments.map(({ text }) => text).join(" "), duration: 14, segments } });
  const card = await send(page, await generate("fourteen.ogg", voice(14)));
  expect(await tooSmall()).toEqual([]);
  await button(card, "Play").click();
  await card.locator("audio").evaluate((audio: HTMLMediaElement) => void Object.assign(audio, { playbackRate: 2 }));
  for (const at of [3, 4, 5, 6, 7, 8, 9]) {
    const seen = await page.waitForFunction((at) => {
      const lit = document.querySelector("mark");
      return Number.parseInt(lit?.textContent.split(" ").at(-1), 10) >= at && lit.getBoundingClientRect().toJSON();
    }, at);
    const { top } = await seen.jsonValue();
    expect([at, top > 0 && top < 640 - 72]).toEqual([at, true]);
  }
});

test("a webhook is added, shows its last deliveries, and is removed", async () => {
  await using receiver = await startVendorServer(() => ({ json: {} }));
  const tenant = await newTenant();
  const page = await visit(tenant, "#/webhooks");
  await page.getByLabel("URL").fill(`${receiver.url}/hook`);
  await button(page, "Add").click();
  await shows(main(page), /shown this once\s+whsec_/);
  await tenant.send();
  await shows(page.getByRole("article"), /HTTP 200.*delivered/s);
  await expectAccessible(page, "webhooks");
  await button(page, "Remove").click();
  await button(page, "Erase for good").click();
  await shows(main(page), "No webhooks yet");
});
