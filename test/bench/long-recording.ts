// The longest recording, split and joined by mediabus with `base`, beside stock whisper-cli on the whole file.
import { printTable } from "./report.ts";
import { longestClip } from "./speech/clips.ts";
import { mediabus, stockCli } from "./speech/contenders.ts";
import { errorRate, measure } from "./speech/measure.ts";

const rows: string[][] = [];
for (const [name, transcribe] of Object.entries({ mediabus: await mediabus("base"), "whisper-cli": stockCli })) {
  const result = await measure(transcribe, longestClip);
  rows.push([name, errorRate([result]), result.seconds.toFixed(1), result.cpuSeconds.toFixed(1)]);
}

console.log(`${Math.round(longestClip.seconds)} s of audio\n`);
printTable(["Engine", "Word errors", "Time (s)", "CPU time (s)"], rows);
