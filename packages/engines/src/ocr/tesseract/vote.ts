import { countOf, splitWhere } from "../../layout/geometry.ts";
import type { PacedWorkspace } from "../../pacing.ts";
import type { Grey } from "../grey.ts";
import type { Line, Word } from "../region.ts";
import { highest, sum } from "../statistics.ts";
import { confidenceOf, lineOf, looksFor, readLines } from "./lines.ts";

const sureFrom = 0.9;
/** Of all the confidence that the readings could have given a word. */
const leastSupport = 0.45;

/**
 * Tesseract can be sure of a wrong figure, but is seldom so of the same one at other sizes. So figures, and words that
 * it is not sure of, are read again until two readings agree. They vote, and a word with no clear majority is doubted.
 */
export async function confirmed(
  lines: readonly Line[],
  grey: Grey,
  languages: string,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  const readings = new Map(lines.map((line) => [line, [line]]));
  let open = lines.filter(
    ({ words }) => words.length === 0 || words.some(({ text, confidence }) => confidence < sureFrom || /\d/.test(text)),
  );
  for (const look of looksFor(languages).slice(1)) {
    const again = await readLines(
      open.map(({ region }) => region),
      grey,
      languages,
      workspace,
      look,
    );
    for (const [index, line] of open.entries()) readings.get(line)?.push(again[index] as Line);
    open = open.filter(
      (line, index) => countOf(readings.get(line) ?? [], ({ text }) => text === again[index]?.text) < 2,
    );
  }
  return lines.map((line) => ({ ...line, ...lineOf(line.region, elected(readings.get(line) ?? [])) }));
}

/** The words that several readings of one line agree on best. */
function elected(readings: readonly Pick<Line, "words">[]): Word[] {
  return placesOf(readings).flatMap((versions) => {
    const textOf = (words: Word[]): string => words.map(({ text }) => text).join("");
    const supportOf = (words: Word[]): number =>
      sum(versions.filter((other) => textOf(other) === textOf(words)).map(confidenceOf));
    const best = highest(versions, (words) => supportOf(words) + confidenceOf(words) / 100) ?? [];
    const support = supportOf(best) / readings.length;
    // A speck that one reading took for a sign.
    if (versions.filter((words) => words.length === 0).length > readings.length / 2 && confidenceOf(best) < sureFrom)
      return [];
    return best.map((word) => ({ ...word, isDoubted: support < leastSupport }));
  });
}

/** For each stretch of a line between two gaps that all its readings share, what each of them has there. */
export function placesOf(readings: readonly Pick<Line, "words">[]): Word[][][] {
  // A word's box may reach a little into the next one's.
  const cores = readings.flatMap(({ words }) =>
    words.map((word) => ({
      word,
      from: word.from + (word.to - word.from) / 5,
      to: word.to - (word.to - word.from) / 5,
    })),
  );
  const places = splitWhere(
    cores.sort((a, b) => a.from - b.from),
    ({ from }, _, place) => place.every(({ to }) => to <= from),
  );
  return places.map((place) =>
    readings.map(({ words }) => words.filter((word) => place.some((core) => core.word === word))),
  );
}
