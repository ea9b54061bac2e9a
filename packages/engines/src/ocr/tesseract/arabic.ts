import type { Line, Word } from "../region.ts";
import { highest } from "../statistics.ts";
import { confidenceOf, lineOf } from "./lines.ts";
import { placesOf } from "./vote.ts";

/** Arabic lacks these letters. Its model writes the nearest that it has, and is sure of it. */
const persianLetter = /[پچژگ]/u;
const easternDigit = /[٠-٩۰-۹]/u;

/** Chooses between two readings of a page. `readInUrdu` gives a third of some of its lines. */
export async function arabicOrPersian(
  arabic: Line[],
  persian: Line[],
  readInUrdu: (lines: Line[]) => Promise<Line[]>,
): Promise<Line[]> {
  const isPersian = ({ text, confidence }: Word): boolean => confidence >= 0.75 && persianLetter.test(text);
  if (persian.some(({ words }) => words.some(isPersian))) return persian;
  const numbered = persian.filter(({ text }) => easternDigit.test(text));
  const urdu = await readInUrdu(numbered);
  return arabic.map((line, index) => {
    const others = [persian[index], urdu[numbered.indexOf(persian[index] as Line)]].flatMap((other) => other ?? []);
    return others.length < 2 ? line : lineOf(line.region, placesOf([line, ...others]).flatMap(withNumber));
  });
}

/**
 * The Arabic model can hardly read Arabic's digits. The Persian and the Urdu one each know most of them, so a number is
 * taken from those, and is doubted unless they agree.
 */
function withNumber([own = [], ...others]: Word[][]): Word[] {
  const [first = [], second = []] = others.map((words) => words.map(inArabic));
  const best = highest(
    [first, second].filter((words) => easternDigit.test(digitsOf(words))),
    confidenceOf,
  );
  const isAgreed = digitsOf(first) === digitsOf(second);
  // It takes them for western digits, which Arabic also uses, but is less sure of them than of real ones.
  const toBeat = isAgreed ? 0.9 : confidenceOf(best ?? []);
  if (!best || (!easternDigit.test(digitsOf(own)) && confidenceOf(own) >= toBeat)) return own;
  return best.map((word) => ({ ...word, isDoubted: !isAgreed }));
}

const digitsOf = (words: Word[]): string => words.map(({ text }) => text.replace(/\P{N}/gu, "")).join("");

function inArabic(word: Word): Word {
  const text = word.text.replace(/[۰-۹]/g, (digit) => String.fromCharCode(digit.charCodeAt(0) - 0x90));
  return { ...word, text: text.replaceAll("ی", "ي").replaceAll("ک", "ك") };
}
