// The page on `serve` as it comes: no key, no vendor, and our own engines.
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { callerOf } from "../http/caller.ts";
import { englishNote } from "../support/cli.ts";
import { line, pdfOf, scanned } from "../support/documents/pdf.ts";
import { fixture, generate } from "../support/fixtures.ts";
import type { Serve } from "../support/serve.ts";
import { temporaryServe } from "../support/temporary-serve.ts";
import { bundled, call, named } from "./samples.ts";
import {
  button,
  choose,
  clipboardOf,
  downloadBy,
  expectAccessible,
  heading,
  idOf,
  link,
  send,
  shows,
  tabTo,
  useBrowser,
} from "./visit.ts";

let serve: Serve;
const visit = useBrowser(
  async (running) => {
    serve = await temporaryServe(running, { config: { tools: { media: { document: { maxPages: 3 } } } } });
  },
  () => generate("microphone.wav", ["-i", englishNote, "-af", "adelay=500", "-ar", "48000"]),
);

const attachmentOf = async (id: string) =>
  (await callerOf(serve.url).ok("GET", `/v1/messages/${id}`)).result.attachments[0];
const secondsOf = (media: Locator) => media.evaluate(({ currentTime }: HTMLMediaElement) => currentTime);

/** Words are no elements, so this finds one on the screen. */
async function clickWord(sentence: Locator, word: string) {
  const { x, y } = await sentence.evaluate((node, word) => {
    const text = [...node.childNodes].find(({ textContent }) => textContent.includes(word));
    const range = new Range();
    range.setStart(text, text.textContent.indexOf(word) + 1);
    range.setEnd(text, text.textContent.indexOf(word) + 2);
    return range.getBoundingClientRect().toJSON();
  }, word);
  await sentence.page().mouse.click(x + 2, y + 8);
}

test("a recording plays beside its transcript, by speaker and word by word, with its doubts marked", async () => {
  const page = await visit(serve);
  await expectAccessible(page, "try");
  await choose(page, await call());
  await page.getByLabel("Caption").fill("Where do we meet?");
  await page.getByText("Options").click();
  await page.getByLabel("Spoken language").selectOption({ label: "English" });
  await page.getByLabel("Tell speakers apart").check();
  await expectAccessible(page, "draft");
  const card = await send(page);
  const { text, segments } = await attachmentOf(idOf(page));
  const [transcript, audio, lit] = [card.getByLabel("Transcript"), card.locator("audio"), card.locator("mark")];
  await shows(transcript, /Speaker 1\s+Hello.*blue umbrella.*Speaker 2\s+The weather is lovely/s);
  await shows(page.getByRole("blockquote"), "Where do we meet?");
  const doubted = segments.filter(({ confidence }) => confidence < 0.9).map(({ text }) => text);
  expect(doubted).toContain(segments.at(-1).text);
  expect(doubted.length).toBeLessThan(segments.length);
  expect(await card.getByTitle(/^Doubtful/).allInnerTexts()).toEqual(doubted);

  const { start } = segments.flatMap(({ words }) => words).find(({ text }) => text === "weather");
  await clickWord(transcript.getByText("The weather").first(), "weather");
  const playedFrom = () =>
    audio.evaluate(({ played }: HTMLMediaElement) => played.length && played.start(played.length - 1));
  await expect.poll(playedFrom, { timeout: 10_000 }).toBeCloseTo(start, 1);
  await audio.evaluate((element: HTMLMediaElement) => element.pause());

  await card.getByLabel("Position").fill(`${start}`);
  await shows(lit, /^weather$/);
  await expectAccessible(page, "recording");
  await button(card, "Play").click();
  await shows(lit, /^(?!weather$)\w/);

  await button(card, "Copy text").click();
  expect(await clipboardOf(page)).toBe(text);
  const [srt, vtt] = [await downloadBy(button(card, "SRT subtitles")), await downloadBy(button(card, "VTT subtitles"))];
  expect([srt.name, vtt.name]).toEqual(["call.srt", "call.vtt"]);
  expect(`${srt.bytes}`).toMatch(/^1\n00:00:0\d,\d{3} --> .*Hello/s);
  expect(`${vtt.bytes}`).toMatch(/^WEBVTT.*market/s);
});

test("a voice note is recorded, sent, played and copied with the keyboard alone", async () => {
  const page = await visit(serve);
  const press = async (element: Locator, key = "Enter") => {
    await tabTo(element);
    await page.keyboard.press(key);
  };
  await press(button(page, "Record a voice note"));
  await shows(button(page, /^Stop recording/), /0:(0[5-9]|[1-5])/);
  await page.keyboard.press("Enter");
  await shows(page.getByLabel("Files to send"), "voice-note.webm");
  await press(button(page, "Read it"));

  const card = page.getByRole("article");
  await shows(card.getByLabel("Transcript"), /weather is lovely today/);
  await press(button(card, "Copy text"));
  expect(await clipboardOf(page)).toMatch(/walk to the market/);
  await press(card.getByLabel("Position"), "ArrowRight");
  expect(await secondsOf(card.locator("audio"))).toBeGreaterThan(4);
  await press(button(card, /^Play from/).first());
  await button(card, "Pause").waitFor();
  await press(link(page, "History"));
  await press(link(page, "voice-note.webm"));
  await shows(heading(page), "voice-note.webm");
});

test("a picture shows a box around each line of its text", async () => {
  const page = await visit(serve);
  await choose(page, bundled("sign.png"));
  await button(page, "Read it").click();
  await page.getByRole("progressbar", { name: "Reading" }).waitFor();
  await page.getByRole("article").waitFor();
  const card = page.getByRole("article");
  const { ocr } = await attachmentOf(idOf(page));
  await shows(card.getByLabel("Text in the picture"), /Trains to the coast.*platform 4/s);

  const [picture, boxes] = [card.getByRole("img", { name: "sign.png" }), card.locator("rect")];
  await expect.poll(() => boxes.count(), { timeout: 10_000 }).toBe(ocr.lines.length);
  const [frame, box] = [await picture.boundingBox(), await boxes.first().boundingBox()];
  const scale = (await picture.evaluate(({ naturalWidth }: HTMLImageElement) => naturalWidth)) / frame.width;
  const drawn = [box.x - frame.x, box.y - frame.y, box.width, box.height].map((length) => length * scale);
  for (const [side, length] of drawn.entries()) expect(Math.abs(length - ocr.lines[0].box[side])).toBeLessThan(8);
  await expectAccessible(page, "picture");
});

test("a document shows page by page, and says what is missing and what to do", async () => {
  const page = await visit(serve);
  const pages = [
    line("The lease begins in May."),
    await scanned(["Signed by both parties"]),
    line("Rent is due monthly."),
    line("Unread."),
  ];
  const card = await send(page, await named("lease.pdf", pdfOf(pages)));
  expect(
    (await card.getByLabel("Text of the document").locator("section").allInnerTexts()).map((text) => text.split(/\n+/)),
  ).toEqual([
    ["Page 1 of 4", "The lease begins in May."],
    ["Page 2 of 4 · read from a scan", "Signed by both parties"],
    ["Page 3 of 4", "Rent is due monthly."],
  ]);
  await shows(page.getByRole("status"), "document partial");
  await shows(card, /Part of it is missing.*Raise maxPages for more/s);
  await expectAccessible(page, "document");
});

test("each file that is not read says why, and what to do", async () => {
  const page = await visit(serve);
  const broken = await named("broken.pdf", Buffer.from(`%PDF-1.7\n${"no objects ".repeat(200)}`));
  const cards = await send(page, [
    await named("silence.wav", await fixture("silence.wav")),
    await named("zeros.bin", Buffer.alloc(2000)),
    broken,
  ]);
  await shows(page.getByRole("status"), /^audio skipped\s+document failed\s+file skipped/);
  await shows(cards.nth(0), /skipped.*No speech was heard.*Check the microphone/s);
  await shows(cards.nth(1), /skipped.*This type of file cannot be read.*Send /s);
  await shows(cards.nth(2), /failed.*The file is damaged.*again/s);
  await expectAccessible(page, "skips");
});

test("with no provider of music, the page says which key to set", async () => {
  const page = await visit(serve, "#/music");
  await shows(page.getByRole("main"), /Music needs a provider.*GEMINI_API_KEY.*MINIMAX_API_KEY/s);
  await expectAccessible(page, "no-music");
});

test("a word is chosen with the arrow keys, and Enter plays from it", async () => {
  const page = await visit(serve);
  const card = await send(page, englishNote);
  const words = (await attachmentOf(idOf(page))).segments.flatMap(({ words }) => words);
  await tabTo(button(card, /^Play from/).first());
  for (const key of ["Right", "Right", "Right", "Right", "Left"]) await page.keyboard.press(`Arrow${key}`);
  await shows(card.locator("mark"), words[3].text);
  await page.keyboard.press("Enter");
  const playedFrom = () =>
    card.locator("audio").evaluate(({ played }: HTMLMediaElement) => played.length && played.start(0));
  await expect.poll(playedFrom, { timeout: 10_000 }).toBeCloseTo(words[3].start, 1);
});
