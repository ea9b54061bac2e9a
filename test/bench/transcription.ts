// Our Whisper `base` from the uploaded bytes to the text, beside stock whisper-cli and faster-whisper, on the clips of up to 30 s.
import { printTable } from "./report.ts";
import { secondsOf, shortClips } from "./speech/clips.ts";
import { mediabus, stockCli, threads } from "./speech/contenders.ts";
import { startFasterWhisper } from "./speech/faster-whisper.ts";
import { measureAll, printErrorRates, total } from "./speech/measure.ts";

using fasterWhisper = await startFasterWhisper();
const contenders = {
  mediabus: await mediabus("base"),
  "faster-whisper": fasterWhisper.transcribe,
  "whisper-cli": stockCli,
};
const names = Object.keys(contenders);

// One clip to warm up on.
await measureAll(Object.values(contenders), shortClips.slice(0, 1));
const results = await measureAll(Object.values(contenders), shortClips);

console.log(`${shortClips.length} clips, ${Math.round(secondsOf(shortClips))} s of audio, ${threads} threads\n`);
printTable(
  ["Engine", "Time (s)", "CPU time (s)", "Time to ours"],
  results.map((own, index) => [
    names[index],
    total(own, "seconds").toFixed(1),
    total(own, "cpuSeconds").toFixed(1),
    `${(total(own, "seconds") / total(results[0], "seconds")).toFixed(1)}x`,
  ]),
);
printErrorRates(Object.fromEntries(names.map((name, index) => [name, results[index]])));
