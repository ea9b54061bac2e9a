// Eight callers at once, at `serve` and at whisper.cpp's server with `small`. That one is spared the decoding.
import { basename } from "node:path";
import pLimit from "p-limit";
import { score } from "../support/error-rate.ts";
import { startWhisperServer } from "../support/whisper-server.ts";
import { printTable } from "./report.ts";
import { type Clip, convert, secondsOf, shortClips, tools } from "./speech/clips.ts";
import { threads } from "./speech/contenders.ts";
import { errorRate } from "./speech/measure.ts";
import { startFreshServe, transcribeAt } from "./speech/served.ts";

const callers = 8;
/** Every third by name, in all languages. */
const clips = shortClips.toSorted((a, b) => (a.path < b.path ? -1 : 1)).filter((_, index) => index % 3 === 2);
const decoded = await Array.fromAsync(clips, async (clip) => ({
  ...clip,
  path: await convert(["-i", clip.path, "-ac", "1", "-ar", "16000"], `${basename(clip.path)}.wav`),
}));

async function measure(server: { url: string }, notes: Clip[]) {
  await transcribeAt(server, notes[0].path);
  const startedAt = performance.now();
  const texts = await pLimit(callers).map(notes, ({ path }) => transcribeAt(server, path));
  const perSecond = notes.length / ((performance.now() - startedAt) / 1000);
  return {
    perSecond,
    errors: errorRate(notes.map(({ reference, language }, at) => score(reference, texts[at], language))),
  };
}

async function ours() {
  await using server = await startFreshServe();
  return await measure(server, clips);
}

async function stock() {
  using server = await startWhisperServer(tools.largerModelPath, ["--threads", `${threads}`]);
  return await measure(server, decoded);
}

const results = { "`serve`": await ours(), "`whisper-server`": await stock() };
const languages = [...new Set(clips.map(({ language }) => language))].join(", ");
console.log(`${clips.length} clips (${languages}), ${Math.round(secondsOf(clips))} s of audio, ${threads} threads\n`);
printTable(
  ["Server", "Notes a second", "To `whisper-server`", "Errors"],
  Object.entries(results).map(([name, { perSecond, errors }]) => [
    name,
    perSecond.toFixed(2),
    `${(perSecond / results["`whisper-server`"].perSecond).toFixed(1)}x`,
    errors,
  ]),
);
