// The longest recording once and ten times over: time should grow in step, and memory not at all.
import { score } from "../support/error-rate.ts";
import { printTable } from "./report.ts";
import { convert, longestClip } from "./speech/clips.ts";
import { mediabus } from "./speech/contenders.ts";
import { errorRate, peakMebibytes } from "./speech/measure.ts";

async function transcribe(times: number) {
  const path = await convert(["-stream_loop", `${times - 1}`, "-i", longestClip.path, "-c", "copy"], `${times}.ogg`);
  const startedAt = performance.now();
  const text = await mediabus()(path);
  return { times, text, seconds: (performance.now() - startedAt) / 1000, peaks: peakMebibytes() };
}

// Scoring comes after both, so that its memory is in neither's peak.
const runs = [await transcribe(1), await transcribe(10)];

printTable(
  ["Audio (s)", "Word errors", "Time (s)", "Seconds a minute", "Node's peak (MiB)", "Engine's peak (MiB)"],
  runs.map(({ times, text, seconds, peaks }) => {
    const audioSeconds = longestClip.seconds * times;
    const errors = errorRate([score(`${longestClip.reference} `.repeat(times), text, longestClip.language)]);
    return [Math.round(audioSeconds), errors, seconds.toFixed(1), ((60 * seconds) / audioSeconds).toFixed(2), ...peaks];
  }),
);
