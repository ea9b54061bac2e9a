// A minute in four languages, and two hours that have that minute in every twenty: memory should not grow.
import { printTable } from "./report.ts";
import { clips, convert } from "./speech/clips.ts";
import { reader } from "./speech/contenders.ts";
import { peakMebibytes } from "./speech/measure.ts";

/** Between them they call on every model. */
const chosen = clips.filter(({ path }) => /en-fleurs-00[01]|de-fleurs-00[01]|fr-fleurs-002|aishell/.test(path));
const inputs = chosen.flatMap(({ path }) => ["-i", path]);
const minute = await convert(
  [...inputs, "-filter_complex", `concat=n=${chosen.length}:v=0:a=1`, "-ar", "16000"],
  "minute.flac",
);
const padded = await convert(["-i", minute, "-af", "apad=whole_dur=1200"], "padded.flac");
const twoHours = await convert(["-stream_loop", "5", "-i", padded], "two-hours.flac");

const read = await reader("auto");
const rows: (string | number)[][] = [];
for (const [path, copies] of [
  [minute, 1],
  [twoHours, 6],
] as const) {
  const { durationSeconds, text = "", partial } = await read(path);
  const characters = partial ? "partial" : Math.round(text.length / copies);
  rows.push([Math.round(durationSeconds), copies, characters, ...peakMebibytes()]);
}
printTable(["Audio (s)", "Minutes of speech", "Characters for each", "Node's peak (MiB)", "Engine's peak (MiB)"], rows);
