// A two-hour transcript on the page beside a five-minute one, each scrolled in Chromium while it plays.
import { mkdtempDisposableSync, openAsBlob, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "@mediabus/toolchain/run";
import { chromiumPath, launchChromium, noChromium } from "../support/browser.ts";
import { generate, mediaTools, voice } from "../support/fixtures.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { median, printTable, timed } from "./report.ts";
import { startFreshServe } from "./speech/served.ts";

if (!chromiumPath) {
  console.log(`Skipped: this ${noChromium}.`);
  process.exit();
}

const [frames, pixelsPerFrame, rounds] = [180, 100, 3];
const sentence = "Please meet me at the station tomorrow at noon again.".split(" ");
const wordSeconds = 0.4;

/** As OpenAI's `verbose_json`, at 150 words a minute. */
function transcriptOf(duration: number) {
  const words = Array.from({ length: duration / wordSeconds }, (_, index) => ({
    word: sentence[index % sentence.length],
    start: index * wordSeconds,
    end: (index + 1) * wordSeconds,
  }));
  const segments = [...Map.groupBy(words, (_, index) => Math.floor(index / sentence.length)).values()].map((own) => ({
    start: own[0].start,
    end: own.at(-1).end,
    text: own.map(({ word }) => word).join(" "),
  }));
  return { duration, words, segments, text: segments.map(({ text }) => text).join(" ") };
}

using folder = mkdtempDisposableSync(join(tmpdir(), "mediabus-bench-"));
await using vendor = await startVendorServer(async (request) => {
  const path = join(folder.path, crypto.randomUUID());
  writeFileSync(path, await ((await request.form()).get("file") as File).bytes());
  const seconds = await run(mediaTools.ffprobePath, [
    "-v",
    "error",
    "-show_entries",
    "format=duration",
    "-of",
    "csv=p=0",
    path,
  ]);
  return { json: transcriptOf(Number(seconds)) };
});
const models = [{ provider: "openai", model: "whisper-1", baseUrl: vendor.url }];
await using server = await startFreshServe({ models, localFallback: false, words: true });
await using browser = await launchChromium();

async function messageOf(minutes: number) {
  const body = new FormData();
  const path = await generate("talk.mp3", [
    ...voice(minutes * 60),
    "-ar",
    "8000",
    "-b:a",
    "8k",
    "-compression_level",
    "9",
  ]);
  body.set("file", await openAsBlob(path), "talk.mp3");
  const { messageId, transcript } = await (
    await fetch(`${server.url}/v1/messages?wait=120`, { method: "POST", body })
  ).json();
  if (!transcript) throw new Error("The recording gave no text.");
  return { minutes, messageId, words: transcript.split(/\s+/).length };
}

/** Runs in the page. From the middle it scrolls by a step each frame, turning at the ends, and gives the frames' lengths. */
async function scroll(box: HTMLElement, [frames, step]: number[]) {
  box.scrollTop = box.scrollHeight / 2;
  const times: number[] = [];
  while (times.length <= frames) {
    times.push(await new Promise(requestAnimationFrame));
    const before = box.scrollTop;
    box.scrollTop += step;
    if (box.scrollTop === before) step = -step;
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

async function measure(messageId: string) {
  await using page = await browser.newPage({ viewport: { width: 1100, height: 900 } });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    1000 * (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;

  const transcript = page.locator(".passages");
  const openMs = await timed(() => page.goto(`${server.url}/#/messages/${messageId}`).then(() => transcript.waitFor()));
  await page.locator("[aria-label=Play]").click();
  await page.locator("mark").waitFor();
  const before = await busyMs();
  const lengths = await transcript.evaluate(scroll, [frames, pixelsPerFrame]);
  return { openMs, lengths, workMs: ((await busyMs()) - before) / frames };
}

const messages = [await messageOf(5), await messageOf(120)];
const results = messages.map(() => []);
for (let round = 0; round < rounds; round += 1) {
  for (const [index, { messageId }] of messages.entries()) results[index].push(await measure(messageId));
}

const work = results.map((own) => median(own.map(({ workMs }) => workMs)));
console.log(`Chromium ${browser.version()}, with no GPU\n`);
printTable(
  [
    "Minutes",
    "Words",
    "Opens in (ms)",
    "Median frame (ms)",
    "Frames over 25 ms",
    "Work a frame (ms)",
    "To the short one",
  ],
  messages.map(({ minutes, words }, index) => {
    const lengths = results[index].flatMap(({ lengths }) => lengths);
    return [
      minutes,
      words.toLocaleString("en"),
      Math.round(median(results[index].map(({ openMs }) => openMs))),
      median(lengths).toFixed(1),
      `${((100 * lengths.filter((ms) => ms > 25).length) / lengths.length).toFixed(1)}%`,
      work[index].toFixed(1),
      (work[index] / work[0]).toFixed(2),
    ];
  }),
);
