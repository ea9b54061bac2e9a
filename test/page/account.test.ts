import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { formOf } from "../http/caller.ts";
import { fixture, generate, voice } from "../support/fixtures.ts";
import { needShared, sharedPath } from "../support/shared.ts";
import { vendorError, vendorReplies, vendorText } from "../support/vendor-replies.ts";
import { named } from "./samples.ts";
import { main, music, newTenant, reader, respondWith, rows, serve, textFile, useTenants } from "./tenants.ts";
import { button, choose, downloadBy, enterKey, expectAccessible, heading, idOf, link, send, shows } from "./visit.ts";

const visit = useTenants();

describe("the key", () => {
  test("is asked for once, and again when it is revoked or forgotten", async () => {
    const [acme, other] = await Promise.all([newTenant("acme"), newTenant("other")]);
    const { messageId } = await acme.send();
    const page = await visit({ url: serve.url }, `#/messages/${messageId}`);
    await shows(heading(page), "This server needs a key");
    await enterKey(page, `${acme.key}x`);
    await shows(page.getByRole("alert"), "unknown or revoked");
    await expectAccessible(page, "key");

    await enterKey(page, acme.key);
    await shows(main(page), vendorText.transcript);
    await page.reload();
    await shows(main(page), vendorText.transcript);

    await link(page, "Try").click();
    await choose(page, await fixture("voice.ogg"));
    await serve.revokeKey(acme.id);
    await button(page, "Read it").click();
    await shows(main(page), /needs a key.*unknown or revoked/s);

    await enterKey(page, other.key);
    await shows(page.getByRole("banner"), "other");
    await page.goBack();
    await shows(heading(page), "There is no such message");
    await button(page, "Forget key").click();
    await shows(heading(page), "needs a key");
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
  });
});

describe("trying", () => {
  test("takes dropped and pasted files, refuses too large a one, and shows the upload's progress", async () => {
    const page = await visit(await newTenant(), "#/usage");
    await shows(main(page), "No usage in the last 30 days");
    const arrive = (type: string, name: string, bytes: number) =>
      page.evaluate(
        ([type, name, bytes]) => {
          const data = new DataTransfer();
          data.items.add(new File(["word ".repeat(bytes / 5)], name));
          const init = { bubbles: true, dataTransfer: data, clipboardData: data };
          document.body.dispatchEvent(type === "drop" ? new DragEvent(type, init) : new ClipboardEvent(type, init));
        },
        [type, name, bytes] as const,
      );
    await arrive("drop", "dropped.txt", 200_000);
    await arrive("paste", "pasted.txt", 21_000_000);
    await shows(page.getByLabel("Files to send"), /dropped.txt.*pasted.txt/s);
    await button(page, "Read 2 files").click();
    await shows(page.getByRole("alert"), "pasted.txt has 21 MB. This server takes at most 20 MB.");
    await button(page, "Remove pasted.txt").click();

    const network = await page.context().newCDPSession(page);
    const limitUpload = (uploadThroughput: number) =>
      network.send("Network.emulateNetworkConditions", {
        offline: false,
        latency: 0,
        downloadThroughput: -1,
        uploadThroughput,
      });
    await network.send("Network.enable");
    await limitUpload(40_000);
    await button(page, "Read it").press("Enter");
    await shows(main(page), /Uploading [1-9]\d?%/);
    // The focus has moved to Cancel, and moves back.
    await page.keyboard.press("Enter");
    await button(page, "Read it").waitFor();
    await limitUpload(-1);
    await page.keyboard.press("Enter");
    await shows(page.getByRole("article"), /dropped.txt.*word word/s);
    await link(page, "History").click();
    await shows(rows(page), "dropped.txt");
    expect(await rows(page).count()).toBe(1);
  });

  async function expectCopies(sound: string, picture: string) {
    const page = await visit(await newTenant());
    const cards = await send(page, [sound, picture]);
    await button(cards.nth(0), "Play").click();
    await shows(cards.nth(0), new RegExp(`0:0[1-4] / .*${vendorText.transcript}`, "s"));
    const width = () =>
      cards
        .nth(1)
        .locator("img")
        .evaluate(({ naturalWidth }: HTMLImageElement) => naturalWidth);
    await expect.poll(width, { timeout: 10_000 }).toBeGreaterThan(0);
    expect((await downloadBy(button(cards.nth(0), "Original"))).bytes).toEqual(await readFile(sound));
  }

  test("WMA and TIFF, which a browser cannot play or show, come as converted copies", async () => {
    await expectCopies(await fixture("voice.wma"), await fixture("photo.tiff"));
  });

  test("so do AMR and HEIC", async (context) => {
    needShared(context);
    await expectCopies(sharedPath("media/formats/amr-nb.amr"), sharedPath("media/faults/alpha.heic"));
  });

  test("a video plays beside what it shows and what is said", async () => {
    const page = await visit(await newTenant());
    const card = await send(page, await fixture("video.webm"));
    await shows(
      card,
      new RegExp(`What it shows.*${vendorText.description}.*What is said.*${vendorText.transcript}`, "s"),
    );
    await expect
      .poll(() => card.locator("video").evaluate(({ videoWidth }: HTMLVideoElement) => videoWidth), { timeout: 10_000 })
      .toBe(160);
    await expectAccessible(page, "video");
  });
});

test("markup stays text wherever it comes from, and the policy would stop it if it did not", async () => {
  const markup = (place: string) => `<img src=x onerror=alert(1)><b id=planted>${place}`;
  const tenant = await newTenant(markup("tenant"));
  const page = await visit(tenant);
  const segments = [{ start: 0, end: 2.9, text: markup("speech") }];
  reader.next({ json: { text: markup("speech"), duration: 3, segments } });
  const document = [
    `# ${markup("title")}`,
    "[link](javascript:alert(1))",
    `| a |\n| --- |\n| ${markup("cell")} |`,
  ].join("\n\n");
  await choose(page, [
    await named(`${markup("name")}.ogg`, await fixture("voice.ogg")),
    await named("notes.md", Buffer.from(document)),
  ]);
  await page.getByLabel("Caption").fill(markup("caption"));
  await page.getByText("Options").click();
  await page.getByLabel("Session").fill(markup("session"));
  await send(page);
  await page.getByText("What your agent reads").click();

  const planted = page.locator("#planted, img[src=x], a[href^=javascript]");
  for (const place of ["tenant", "name", "caption", "speech", "title", "cell"])
    await shows(page.locator("body"), markup(place));
  expect(await page.locator(".chip").getAttribute("title")).toBe(markup("session"));
  await shows(main(page), "[link](javascript:alert(1))");
  expect(await planted.count()).toBe(0);
  await expectAccessible(page, "markup");
  await link(page, /^Session/).click();
  await shows(rows(page), markup("caption"));
  expect(await planted.count()).toBe(0);

  const policy = (await fetch(serve.url)).headers.get("content-security-policy");
  expect(policy).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self';.*require-trusted-types-for 'script'/,
  );
  expect(policy).not.toMatch(/unsafe|\*|https?:/);
});

test("attempts show in order with reason, time and cost, and a message is retried and erased", async () => {
  const tenant = await newTenant();
  const page = await visit(tenant);
  reader.next(vendorError(401, "Incorrect API key"), vendorError(401, "Incorrect API key"));
  const card = await send(page, await fixture("voice.mp3"));
  await shows(card, /failed.*The vendor refused the key.*Check (the entry.s credentials|OPENAI_API_KEY)/s);

  reader.next(vendorError(400, "Unsupported sample rate"));
  await button(page, "Retry").click();
  await shows(main(page), /Run 2.*See you at noon/s);
  expect((await card.getByRole("listitem").allInnerTexts()).slice(-2)).toEqual([
    expect.stringMatching(/^openai\/whisper-1 failed \(badRequest\).*Unsupported sample rate.*\d m?s/s),
    expect.stringMatching(/^openai\/whisper-spare ok.*\d m?s\s+\$0\.004$/s),
  ]);
  await expectAccessible(page, "attempts");

  const path = `/v1/messages/${idOf(page)}`;
  await button(page, "Erase").click();
  await page.keyboard.press("Escape");
  expect((await tenant.request("GET", path)).status).toBe(200);
  await page.keyboard.press("Enter");
  await expectAccessible(page, "erase");
  await button(page, "Erase for good").click();
  await shows(main(page), "Nothing here yet");
  expect((await tenant.request("GET", path)).status).toBe(404);
});

test("a long recording shows its progress and its gap, follows the player, and outlasts its link", async () => {
  const page = await visit(await newTenant());
  const segments = Array.from({ length: 10 }, (_, index) => ({
    start: index * 3,
    end: index * 3 + 0.5,
    text: `Line ${index}.`,
  }));
  const part = { json: { text: segments.map(({ text }) => text).join(" "), segments } };
  const seen = Promise.withResolvers<void>();
  reader.next(part, part);
  respondWith(() => seen.promise.then(() => vendorError(400, "Not this part")));
  await choose(page, await generate("lecture.wav", [...voice(200), "-ar", "48000"]));
  await button(page, "Read it").click();
  await shows(main(page), /3 of 4 steps are done/);
  seen.resolve();
  const card = page.getByRole("article");
  await shows(card, /partial.*Retry reads only what is missing.*Not read, up to \d:\d\d \(badRequest\)/s);
  await expectAccessible(page, "gap");
  respondWith(() => part);
  await button(page, "Retry").click();
  await shows(page.getByRole("status"), "audio ok");

  for (const when of ["before the link fails", "while it is renewed"]) {
    await page.unrouteAll();
    await page.reload();
    await expect
      .poll(() => card.locator("audio").evaluate(({ readyState }: HTMLMediaElement) => readyState), { timeout: 10_000 })
      .toBeGreaterThan(0);

    // From here the link is refused, as after an hour, until the page has asked for the message again.
    const [asked, pressed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    let isRenewed = false;
    await page.route("**/v1/messages/*", async (route) => {
      asked.resolve();
      await pressed.promise;
      isRenewed = true;
      await route.continue();
    });
    await page.route("**/files/*", async (route) => {
      if (when === "before the link fails") await pressed.promise;
      await (isRenewed ? route.continue() : route.fulfill({ status: 403 }));
    });
    await card.getByLabel("Position").fill("170");
    if (when === "while it is renewed") await asked.promise;
    await button(card, "Play").click();
    pressed.resolve();
    await shows(card.locator(".player"), /(2:5[1-9]|3:\d\d) \/ 3:20/);
    expect(isRenewed, when).toBe(true);
  }
  const [lit, box] = [await card.locator("mark").boundingBox(), await card.getByLabel("Transcript").boundingBox()];
  expect(lit.y).toBeGreaterThan(box.y);
  expect(lit.y).toBeLessThan(box.y + box.height);
});

test("history is newest first and filtered by session, its addresses survive a reload, and usage is plotted", async () => {
  const tenant = await newTenant();
  const caption = (caption: string) =>
    tenant.ok("POST", "/v1/messages?wait=20", formOf({ file: textFile("old.txt"), caption }));
  await caption("The oldest");
  await Promise.all(Array.from({ length: 23 }, (_, index) => caption(`Filler ${index}`)));
  await tenant.send({ sessionKey: "telegram:42", caption: "Listen to this" });
  const { taskId } = await tenant.ok("POST", "/v1/music", { prompt: "A slow waltz", sessionKey: "telegram:42" });
  await tenant.ok("GET", `/v1/music/${taskId}?wait=20`);

  const page = await visit(tenant, "#/history");
  await shows(rows(page), /^A slow waltz.*succeeded.*voice.ogg.*Listen to this.*audio ok.*Filler/s);
  expect(await rows(page).count()).toBe(25);
  await button(page, "Show older").click();
  await shows(rows(page).nth(25), "The oldest");

  await page.getByRole("textbox", { name: "Session" }).fill("telegram:42");
  await page.keyboard.press("Enter");
  await page.reload();
  await expect.poll(() => rows(page).count(), { timeout: 10_000 }).toBe(2);
  await expectAccessible(page, "history");
  await link(page, "A slow waltz").click();
  await page.reload();
  await shows(main(page), /Music task.*A slow waltz/s);

  await link(page, "Usage").click();
  const plot = page.getByRole("img", { name: /^Messages by day, at most 25\./ });
  const [bar, scale] = [await plot.locator("i").boundingBox(), await plot.locator(".bars").boundingBox()];
  await shows(plot, /^40\s+20\s+0/);
  expect(bar.height / scale.height).toBeCloseTo(25 / 40, 1);
  await expectAccessible(page, "usage");
  await button(page, "Cost").click();
  await page.getByRole("img", { name: /^Cost by day, at most \$0\.25\./ }).waitFor();

  await page.goto(`${serve.url}/#/history?session=telegram%3A42`);
  await button(page, "Erase this session").click();
  await button(page, "Erase for good").click();
  await shows(main(page), "This session has nothing");
  expect((await tenant.ok("GET", "/v1/messages?limit=100")).messages).toHaveLength(24);
});

test("music is asked for, watched and played, and a task is cancelled", async () => {
  const tenant = await newTenant();
  const page = await visit(tenant, "#/music");
  async function ask(prompt: string) {
    await page.getByLabel("Prompt").fill(prompt);
    await button(page, "Make the track").click();
    await page.getByRole("progressbar", { name: /^Composing with / }).waitFor();
  }
  await page.getByText("Options").click();
  await expectAccessible(page, "music");
  const release = music.hold("Warm lo-fi piano");
  await ask("Warm lo-fi piano");
  await expectAccessible(page, "composing");
  release();
  await button(page, "Play").click();
  await shows(page.getByRole("article"), /0:0[1-3] \/ 0:03/);
  expect((await downloadBy(button(page, "Download"))).bytes.equals(music.flac)).toBe(true);
  await expectAccessible(page, "track");

  await link(page, "Make another").click();
  await ask("Endless, comfy:running");
  await button(page, "Cancel").click();
  await shows(main(page), "The task was cancelled");
  expect(await tenant.ok("GET", `/v1/music/${idOf(page)}`)).toMatchObject({ state: "cancelled" });
});

test("a view says when it is loading, cannot be loaded or is empty, and a watched message outlasts an outage", async () => {
  const tenant = await newTenant();
  const page = await visit(tenant, "#/nowhere");
  await shows(heading(page), "There is no such page");

  const slow = Promise.withResolvers<void>();
  await page.route("**/v1/messages?*", (route) => slow.promise.then(() => route.abort()), { times: 1 });
  await link(page, "See the history").click();
  await page.getByRole("status", { name: "Loading" }).waitFor();
  slow.resolve();
  await shows(page.getByRole("alert"), "The server cannot be reached");
  await expectAccessible(page, "error");
  await button(page, "Try again").click();
  await shows(main(page), "Nothing here yet");

  const seen = Promise.withResolvers<void>();
  respondWith(() => seen.promise.then(() => vendorReplies.openAiTranscription("Back again.")));
  await page.route("**/v1/events?*", (route) => route.abort());
  await page.route("**/v1/messages/*?wait=*", (route) => route.abort());
  const { messageId } = await tenant.send({}, { wait: 0 });
  await page.goto(`${serve.url}/#/messages/${messageId}`);
  await shows(main(page), "This page keeps trying");
  await page.unrouteAll();
  seen.resolve();
  await shows(main(page), "Back again.");
  expect(await main(page).innerText()).not.toContain("keeps trying");
});
