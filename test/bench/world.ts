// Ten languages that Parakeet lacks, with the language not given. Every third clip played no part in tuning.
// Run by itself, it takes the models to compare.
import { readFileSync } from "node:fs";
import { ensureTools } from "@mediabus/runtime/tools";
import { run } from "@mediabus/toolchain/run";
import { editDistance } from "../support/error-rate.ts";
import { sharedPath } from "../support/shared.ts";
import { printTable, sum, timed } from "./report.ts";
import { convert } from "./speech/clips.ts";
import { reader, threads } from "./speech/contenders.ts";

const clips = readFileSync(sharedPath("media/world/transcripts.tsv"), "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split("\t"))
  .map(([file, language, , reference], index) => ({
    path: sharedPath("media/world", file),
    language,
    reference,
    isHeldOut: index % 3 === 2,
  }));
const languages = [...new Set(clips.map(({ language }) => language))];

/** Letters, marks and digits, without Arabic's optional vowels. */
const charactersOf = (text = "") =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\u064b-\u0652\u0670]/g, "")
    .match(/[\p{L}\p{M}\p{N}]/gu) ?? [];

function scoreOf(reference: string, { text, partial, outcome }) {
  const length = charactersOf(reference).length;
  return {
    errors: editDistance(charactersOf(reference), charactersOf(text)),
    length,
    isMarked: partial || outcome !== "ok",
  };
}

const percent = (some) => (100 * sum(some.map(({ errors }) => errors))) / sum(some.map(({ length }) => length));
const byLanguage = (some) => languages.map((name) => percent(some.filter(({ language }) => language === name)));
const mean = (some) => (sum(byLanguage(some)) / languages.length).toFixed(1);
const marked = (some) => `${some.filter(({ isMarked }) => isMarked).length} of ${some.length}`;

const rows = [];
for (const model of process.argv.length > 2 ? process.argv.slice(2) : ["auto", "compact"]) {
  const read = await reader(model);
  await read(clips[0].path);
  const results = [];
  const ms = await timed(async () => {
    for (const clip of clips)
      results.push({ ...clip, ...scoreOf(clip.reference, await read(clip.path).catch(() => ({}))) });
  });
  const [bad, good] = [results.filter((one) => percent([one]) > 80), results.filter((one) => percent([one]) <= 20)];
  const heldOut = results.filter(({ isHeldOut }) => isHeldOut);
  rows.push([
    model,
    ...byLanguage(results).map((rate) => rate.toFixed(1)),
    mean(results),
    mean(heldOut),
    Math.round(ms / 1000),
    marked(bad),
    marked(good),
  ]);
}
printTable(
  ["Character errors (%)", ...languages, "Mean", "Held out", "Time (s)", "Bad, and marked", "Good, and marked"],
  rows,
);

const read = await reader("auto");
const joinedRows = [];
const heldOut = clips.filter(({ isHeldOut }) => isHeldOut);
const notes = {
  "A minute of Persian": clips.filter(({ language }) => language === "fa"),
  "A minute of Japanese": clips.filter(({ language }) => language === "ja"),
  "The held-out clips, four to a language": heldOut,
  "All clips, twelve to a language": clips,
};
for (const [name, some] of Object.entries(notes)) {
  const inputs = some.flatMap(({ path }) => ["-i", path]);
  const path = await convert(
    [...inputs, "-filter_complex", `concat=n=${some.length}:v=0:a=1`, "-ar", "16000"],
    "note.wav",
  );
  let attachment = {};
  const ms = await timed(async () => (attachment = await read(path)));
  const score = scoreOf(some.map(({ reference }) => reference).join(" "), attachment);
  joinedRows.push([
    name,
    Math.round(attachment.durationSeconds),
    percent([score]).toFixed(1),
    (ms / 1000).toFixed(1),
    attachment.losses?.length ?? 0,
  ]);
}
printTable(["Joined", "Audio (s)", "Character errors (%)", "Time (s)", "Losses"], joinedRows);

const { whisperCliPath, largerModelPath } = await ensureTools({ needs: ["whisper-cli"], progress: console.error });
let [ours, stock] = [0, 0];
for (const { path } of heldOut.filter((_, index) => index % 13 === 0)) {
  const wav = await convert(["-i", path, "-ar", "16000"], "stock.wav");
  ours += await timed(() => read(path));
  stock += await timed(() =>
    run(whisperCliPath, ["-m", largerModelPath, "-t", `${threads}`, "-l", "auto", "-np", wav]),
  );
}
console.log(`On four clips, ${(stock / ours).toFixed(1)} times as fast as stock whisper-cli with turbo.`);
