import { inLogicalOrder, isRightToLeft } from "../../layout/direction.ts";
import { textOf } from "../../layout/runs.ts";
import type { PacedWorkspace } from "../../pacing.ts";
import { cutOut } from "../cut-out.ts";
import { blackOnWhite, type Grey } from "../grey.ts";
import type { Line, Region, Word } from "../region.ts";
import { sum } from "../statistics.ts";
import { runTesseract } from "./run.ts";

/** The size at which a line is shown to Tesseract: its region's height in pixels, and a factor for its width. */
interface Look {
  height: number;
  stretch: number;
  /** Above 1, the grey edges of strokes are darkened, which closes the gaps in a till's dotted letters. */
  boldness: number;
}

/** A line is read in the first, and in the others if need be. English has more, since it is what reads worn receipts. */
export function looksFor(languages: string): Look[] {
  return languages === "eng"
    ? [
        { height: 25, stretch: 1.15, boldness: 1.4 },
        { height: 36, stretch: 1.3, boldness: 1 },
        { height: 30, stretch: 0.95, boldness: 1.4 },
        { height: 21, stretch: 1.4, boldness: 1.8 },
        { height: 45, stretch: 1.1, boldness: 1.4 },
      ]
    : [
        { height: 40, stretch: 1.1, boldness: 1 },
        { height: 30, stretch: 1.25, boldness: 1.2 },
        { height: 54, stretch: 1, boldness: 1 },
      ];
}

const doubtedBelow = 0.5;
const maxLineWidth = 8000;
/** Tesseract drops what touches a picture's edge. */
const border = 12;

/** Reads each region of a picture as one line. */
export async function readLines(
  regions: readonly Region[],
  grey: Grey,
  languages: string,
  workspace: PacedWorkspace,
  look = looksFor(languages)[0] as Look,
): Promise<Line[]> {
  const widthOf = ({ width, height }: Region): number =>
    Math.min(Math.ceil((look.stretch * look.height * width) / height), maxLineWidth);
  const drawings = regions.map(
    (region) => () => bordered(blackOnWhite(cutOut(grey, region, widthOf(region), look.height), look.boldness)),
  );
  const readings = await runTesseract(drawings, languages, workspace);
  return regions.map((region, index) => {
    const shareOf = (x: number): number => Math.min(Math.max((x - border) / widthOf(region), 0), 1);
    return lineOf(
      region,
      (readings[index] ?? [])
        .map(withPronoun)
        .map(betweenNeighbours)
        .map((word) => ({ ...word, from: shareOf(word.from), to: shareOf(word.to) })),
    );
  });
}

export function lineOf(region: Region, found: Word[]): Line {
  const words = found.toSorted((a, b) => a.from - b.from);
  const seen = words.flatMap(({ text }, index) => (index > 0 ? [{ text: " " }, { text }] : { text }));
  const text = textOf(words.some(({ text }) => isRightToLeft(text)) ? inLogicalOrder(seen) : seen);
  return { region, words, text, confidence: confidenceOf(words) };
}

export const withDoubt = (word: Word): Word => ({ ...word, isDoubted: word.confidence < doubtedBelow });

/** The mean over characters. */
export function confidenceOf(texts: readonly { text: string; confidence: number }[]): number {
  return (
    sum(texts.map(({ text, confidence }) => text.length * confidence)) /
    (sum(texts.map(({ text }) => text.length)) || 1)
  );
}

/** In a font with no serifs, Tesseract takes "I" for a bar. One that parts a menu's items has no small letter after it. */
function withPronoun(word: Word, index: number, words: Word[]): Word {
  const isPronoun =
    word.text === "|" ? /^[a-z]+\b(?![@.]\w)/.test(words[index + 1]?.text ?? "") : /^\|['’]/.test(word.text);
  return isPronoun ? { ...word, text: `I${word.text.slice(1)}` } : word;
}

/** A word's box may reach over the rest of its line. The words are in the order of reading. */
function betweenNeighbours(word: Word, index: number, words: Word[]): Word {
  const [left, right] = (isRightToLeft(word.text) ? [1, -1] : [-1, 1]).map((step) => {
    const other = words[index + step];
    const centre = other ? (other.from + other.to) / 2 : -1;
    return other && other.to - other.from < word.to - word.from && word.from < centre && centre < word.to
      ? other
      : undefined;
  });
  const [from, to] = [left?.to ?? word.from, right?.from ?? word.to];
  return from < to ? { ...word, from, to } : word;
}

function bordered(line: Grey): Grey {
  const [width, height] = [line.width + 2 * border, line.height + 2 * border];
  const data = new Uint8Array(width * height).fill(255);
  for (let y = 0; y < line.height; y++)
    data.set(line.data.subarray(y * line.width, (y + 1) * line.width), (y + border) * width + border);
  return { width, height, data };
}
