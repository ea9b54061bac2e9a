import { countOf } from "../../layout/geometry.ts";
import { type PacedWorkspace, unlessWrappedUp } from "../../pacing.ts";
import { type InkLine, inkLinesOf } from "../ink/lines.ts";
import { slopesOf } from "../ink/skew.ts";
import { type Line, longest, type Region } from "../region.ts";
import type { Scanner } from "../scan.ts";
import { highest, sum } from "../statistics.ts";
import { type Accents, withAccents } from "./accents.ts";
import { accentedLanguages, allScripts } from "./languages.ts";
import { confidenceOf, readLines } from "./lines.ts";
import { readOtherScripts } from "./scripts.ts";
import { confirmed } from "./vote.ts";

const sureFrom = 0.8;
const sampleSize = 4;
const linesAtOnce = 96;
/** A mark costs the English model a little of its confidence in a word. */
const accents: Accents = {
  languages: accentedLanguages,
  hintOf: ({ words }) => countOf(words, ({ text, confidence }) => confidence < 0.93 && /^\p{L}{2,}\p{P}?$/u.test(text)),
};

/**
 * Reads a picture without PP-OCR. Tesseract's own search for lines drops ruled tables and large or coloured print, so
 * it is given the lines that the ink shows, one by one.
 */
export async function readWithTesseract(
  scanner: Scanner,
  isOpen: (region: Region) => boolean,
  isUpright: boolean,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  const { grey } = scanner;
  const linesAt = (angle: number): InkLine[] =>
    inkLinesOf(scanner.scan({ angle })).filter(({ region }) => isOpen(region));
  const ink = await uprightLines(linesAt, scanner, isUpright, workspace);
  const lines: Line[] = [];
  for (const some of Map.groupBy(ink, (_, index) => Math.floor(index / linesAtOnce)).values()) {
    const reading = readLines(
      some.map(({ region }) => region),
      grey,
      "eng",
      workspace,
    ).then((first) => confirmed(first, grey, "eng", workspace));
    const read = (await unlessWrappedUp(reading, workspace)) ?? [];
    lines.push(
      ...read.map((line, index) => ({ ...line, isEvident: some[index]?.isEvident, seemsForeign: seemsForeign(line) })),
    );
  }
  const read = await readOtherScripts(await withAccents(lines, accents, grey, workspace), allScripts, grey, workspace);
  return withoutTexture(read);
}

/** Tesseract finds letters in any texture, but hardly ever a word that it is sure of. A page has many such words. */
function withoutTexture(lines: Line[]): Line[] {
  const isSure = ({ words }: Line): boolean =>
    words.some(
      ({ text, confidence, isDoubted }) =>
        !isDoubted && confidence >= sureFrom && /[\p{L}\p{M}\p{N}.,]{3}|\p{Lo}{2}/u.test(text),
    );
  const isPage = countOf(lines, isSure) >= countOf(lines, ({ isEvident, text }) => isEvident || text) / 4;
  const isLong = ({ region }: Line): boolean => region.width > 6 * region.height;
  const isClear = ({ words, text }: Line): boolean =>
    /[\p{L}\p{N}]/u.test(text) && words.some(({ isDoubted }) => !isDoubted);
  return lines.filter(
    (line) => isSure(line) || (isPage ? line.isEvident || isClear(line) : line.isEvident && isLong(line)),
  );
}

const seemsForeign = ({ words, region }: Line): boolean =>
  region.width > 2 * region.height &&
  (words.length === 0 ||
    words.some(({ text, confidence, isDoubted }) => (isDoubted || confidence < sureFrom) && /\p{L}{2}/u.test(text)));

/** Tries each way up on a few lines, until one reads well. */
async function uprightLines(
  linesAt: (angle: number) => InkLine[],
  { grey }: Scanner,
  isUpright: boolean,
  workspace: PacedWorkspace,
): Promise<InkLine[]> {
  const [level, steep] = slopesOf(grey);
  if (isUpright) return linesAt(level);
  const tries: { ink: InkLine[]; sample: Line[] }[] = [];
  for (const angle of [level, steep, steep + Math.PI, level + Math.PI]) {
    const ink = linesAt(angle);
    const regions = longest(
      ink.filter(({ isEvident }) => isEvident).map(({ region }) => region),
      sampleSize,
    );
    const sample = await readLines(regions, grey, "eng", workspace);
    if (readsWell(sample)) return ink;
    tries.push({ ink, sample });
  }
  // It is in another script, or worn. Lines are longest along the way that they run.
  const lengthOf = ({ sample }: (typeof tries)[number]): number =>
    sum(sample.map(({ region }) => region.width / region.height));
  const most = Math.max(...tries.map(lengthOf));
  const likely = tries.filter((one) => lengthOf(one) >= 0.6 * most);
  for (const one of likely) {
    one.sample = await readOtherScripts(
      one.sample.map((line) => ({ ...line, seemsForeign: true })),
      allScripts,
      grey,
      workspace,
    );
    if (readsWell(one.sample)) return one.ink;
  }
  return highest(likely, (one) => confidenceOf(one.sample) + (one === tries[0] ? 0.15 : 0))?.ink ?? [];
}

function readsWell(sample: Line[]): boolean {
  const sure = sample
    .flatMap(({ words }) => words)
    .filter(({ text, confidence }) => confidence >= sureFrom && /[\p{L}\p{M}]{4}/u.test(text));
  return sure.length >= 3 || (sure.length > 0 && confidenceOf(sample) >= sureFrom);
}
