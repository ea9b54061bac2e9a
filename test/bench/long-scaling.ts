// The longest recording once and ten times over: time should grow in step, and memory not at all.
import { printTable } from "./report.ts";
import { convert, longestClip } from "./speech/clips.ts";
import { mediabus } from "./speech/contenders.ts";
import { errorRate, measure, peakMebibytes } from "./speech/measure.ts";

const rows: (string | number)[][] = [];
for (const times of [1, 10]) {
  const path = await convert(["-stream_loop", `${times - 1}`, "-i", longestClip.path, "-c", "copy"], `${times}.ogg`);
  const seconds = longestClip.seconds * times;
  const reference = `${longestClip.reference} `.repeat(times);
  const result = await measure(mediabus(), { ...longestClip, path, reference });
  const secondsPerMinute = (60 * result.seconds) / seconds;
  const timings = [result.seconds.toFixed(1), secondsPerMinute.toFixed(2)];
  rows.push([Math.round(seconds), errorRate([result]), ...timings, ...peakMebibytes()]);
}

printTable(
  ["Audio (s)", "Word errors", "Time (s)", "Seconds a minute", "Node's peak (MiB)", "Engine's peak (MiB)"],
  rows,
);
