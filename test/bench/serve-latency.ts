// A warm note through `serve`, beside the engine alone: on the same file, and on sound that is already decoded.
import { basename } from "node:path";
import { transcribe } from "@mediabus/engines/speech/transcribe";
import { entryFor, readThrough } from "../support/vendor-reader.ts";
import { median, printTable, sum, timed } from "./report.ts";
import { convert, isParakeets, secondsOf, shortClips, tools } from "./speech/clips.ts";
import { startFreshServe, transcribeAt } from "./speech/served.ts";

await using server = await startFreshServe();
const entry = entryFor("audio", { type: "engine", id: "speech" });
const clips = await Array.fromAsync(shortClips.filter(isParakeets), async (clip) => ({
  ...clip,
  wav: await convert(["-i", clip.path, "-ac", "1", "-ar", "16000", "-bitexact"], `${basename(clip.path)}.wav`),
}));

const ways = Object.entries({
  "The engine, from the file": ({ path }) => readThrough(entry, path, { tools }),
  "Its model alone, from 16 kHz WAV": ({ wav }) => transcribe(wav, { tools, signal: new AbortController().signal }),
  "`serve`, from the request to the answer": ({ path }) => transcribeAt(server, path),
});
for (const [, way] of ways) await way(clips[0]);
const times = ways.map((): number[] => []);
for (const [turn, clip] of clips.entries()) {
  // Each goes first as often as the others.
  for (const index of ways.map((_, step) => (step + turn) % ways.length)) {
    times[index].push(await timed(() => ways[index][1](clip)));
  }
}

console.log(`${clips.length} clips, ${Math.round(secondsOf(clips))} s of audio\n`);
printTable(
  ["Way", "Median (ms)", "All (s)", "`serve` to this"],
  ways.map(([name], index) => [
    name,
    median(times[index]).toFixed(0),
    (sum(times[index]) / 1000).toFixed(1),
    `${(sum(times.at(-1)) / sum(times[index])).toFixed(2)}x`,
  ]),
);
