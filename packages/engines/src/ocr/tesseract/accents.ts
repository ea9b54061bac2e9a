import { countOf } from "../../layout/geometry.ts";
import { type PacedWorkspace, unlessWrappedUp } from "../../pacing.ts";
import type { Grey } from "../grey.ts";
import type { Line, Word } from "../region.ts";
import { highest } from "../statistics.ts";
import { confidenceOf, lineOf, readLines, withDoubt } from "./lines.ts";
import { placesOf } from "./vote.ts";

export interface Accents {
  /** In Tesseract's names. */
  languages: readonly string[];
  /** How strongly a line hints that its reader dropped marks. 0 is not at all. */
  hintOf(line: Line): number;
}

const sampleSize = 4;
const maxLanguages = 2;
const sureFrom = 0.75;
const accented = /[^\p{ASCII}\P{sc=Latin}]/u;
/** No first reader has these, so it cannot have chosen against them. */
const vietnameseLetter = /[\u1ea0-\u1ef9]/u;

/**
 * A reader of Latin letters drops the marks that it does not know, and is sure of the rest. So a few lines are tried in
 * each language, and one that reads them better mends the words with marks. Figures and plain words stay as they were.
 */
export async function withAccents(
  lines: Line[],
  accents: Accents,
  grey: Grey,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  const latin = lines.filter(({ text }) => /\p{sc=Latin}/u.test(text) && !/[^\p{sc=Latin}\P{L}]{2}/u.test(text));
  const sample = latin
    .filter(accents.hintOf)
    .sort((a, b) => accents.hintOf(b) - accents.hintOf(a))
    .slice(0, sampleSize);
  const read = async (some: Line[], language: string): Promise<Line[]> =>
    (await unlessWrappedUp(
      readLines(
        some.map(({ region }) => region),
        grey,
        language,
        workspace,
      ),
      workspace,
    )) ?? [];
  const tried = await Promise.all(accents.languages.map((language) => read(sample, language)));
  const votes = sample.flatMap((line, index) => {
    const best = bestFor(
      line,
      tried.map((others) => others[index]),
    );
    return accents.languages.filter((_, language) => best && tried[language]?.[index] === best);
  });
  const votesFor = (language: string): number => countOf(votes, (vote) => vote === language);
  const languages = [...new Set(votes)].sort((a, b) => votesFor(b) - votesFor(a)).slice(0, maxLanguages);
  const readings = await Promise.all(languages.map((language) => read(latin, language)));
  const best = new Map(
    latin.map((line, index) => [
      line,
      bestFor(
        line,
        readings.map((others) => others[index]),
      ),
    ]),
  );
  return lines.map((line) => {
    const other = best.get(line);
    return other ? merged(line, other) : line;
  });
}

const textOf = (words: Word[]): string => words.map(({ text }) => text).join("");

/** The surest of the readings that give marks to a word, and are surer of it than its first reader was. */
function bestFor(line: Line, others: (Line | undefined)[]): Line | undefined {
  const isMended = ([own = [], theirs = []]: Word[][]): boolean => {
    const text = textOf(theirs);
    const toBeat = Math.min(confidenceOf(own), vietnameseLetter.test(text) ? 0.85 : 1);
    return (
      accented.test(text) &&
      text.length > 1 &&
      text !== textOf(own) &&
      confidenceOf(theirs) > Math.max(toBeat, sureFrom)
    );
  };
  const better = others.flatMap((other) =>
    other && other.confidence >= sureFrom && placesOf([line, other]).some(isMended) ? other : [],
  );
  return highest(better, ({ confidence }) => confidence);
}

function merged(line: Line, other: Line): Line {
  const words = placesOf([line, other]).flatMap(([own = [], theirs = []]) => {
    const isMended = [own, theirs].some((words) => accented.test(textOf(words))) && theirs.length > 0;
    return isMended ? theirs.map(withDoubt) : own;
  });
  return { ...line, ...lineOf(line.region, words), seemsForeign: false };
}
