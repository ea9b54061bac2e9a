// Whether the segments with the lowest confidence hold the errors, and how near Whisper's word times are to Parakeet's.
import { score, unitsOf } from "../support/error-rate.ts";
import { median, printTable, quantile, sum } from "./report.ts";
import { type Clip, isParakeets, longestClip, shortClips } from "./speech/clips.ts";
import { reader } from "./speech/contenders.ts";

const clips = [...shortClips.filter(isParakeets), longestClip];

/** Gives each segment the next part of the reference that leaves it and the start of the next the fewest errors. */
function scoreSegments(segments, { reference, language }: Clip) {
  let rest = unitsOf(reference, language);
  return segments.map(({ text, confidence }, index) => {
    const next = unitsOf(segments[index + 1]?.text ?? "", language).slice(0, 8);
    const scoreOf = (from: number, to: number, heard: string) => score(rest.slice(from, to).join(" "), heard, language);
    const cost = (cut: number) => scoreOf(0, cut, text).errors + scoreOf(cut, cut + next.length, next.join(" ")).errors;
    const costs = Array.from({ length: unitsOf(text, language).length + 30 }, (_, cut) => cost(cut));
    const cut = index === segments.length - 1 ? rest.length : costs.indexOf(Math.min(...costs));
    const own = scoreOf(0, cut, text);
    rest = rest.slice(cut);
    return { ...own, confidence };
  });
}

const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;
const rows: (string | number)[][] = [];
const words = {};
for (const model of ["auto", "base"]) {
  const read = await reader(model);
  const scored = [];
  words[model] = [];
  for (const clip of clips) {
    const { segments } = await read(clip.path);
    scored.push(...scoreSegments(segments, clip));
    words[model].push(segments.flatMap((segment) => segment.words));
  }
  scored.sort((a, b) => a.confidence - b.confidence);
  const total = (some, key: string) => sum(some.map((each) => each[key]));
  for (const [third, name] of ["lowest", "middle", "highest"].entries()) {
    const own = scored.slice(Math.round((third * scored.length) / 3), Math.round(((third + 1) * scored.length) / 3));
    const shares = ["units", "errors"].map((key) => percent(total(own, key), total(scored, key)));
    rows.push([
      model,
      name,
      own.length,
      own.at(-1).confidence,
      ...shares,
      percent(total(own, "errors"), total(own, "units")),
    ]);
  }
}
printTable(["Model", "Third", "Segments", "Confidence up to", "Of the words", "Of the errors", "Error rate"], rows);

/** For the words that each model wrote just once in a clip. */
const distances = words.auto.flatMap((ofAuto, clip) => {
  const [ours, theirs] = [ofAuto, words.base[clip]].map((all) =>
    Map.groupBy(all, ({ text }) => unitsOf(text, "en").join()),
  );
  return [...ours].flatMap(([text, own]) => {
    const other = theirs.get(text);
    return own.length === 1 && other?.length === 1 ? Math.abs(own[0].start - other[0].start) : [];
  });
});
printTable(
  ["Words", "Median distance between their starts (s)", "Nine in ten are within (s)"],
  [[distances.length, median(distances).toFixed(2), quantile(distances, 0.9).toFixed(2)]],
);
