import type { Pixels } from "@mediabus/media/image/pixels";
import { countOf } from "../../layout/geometry.ts";
import type { PacedWorkspace } from "../../pacing.ts";
import { type InkLine, inkLinesOf } from "../ink/lines.ts";
import { covers, type Line, type Region, upsideDown } from "../region.ts";
import type { Scanner } from "../scan.ts";
import { median, sum } from "../statistics.ts";
import { type Accents, withAccents } from "../tesseract/accents.ts";
import { scriptsBeyondPpOcr } from "../tesseract/languages.ts";
import { readOtherScripts } from "../tesseract/scripts.ts";
import { detectLines } from "./detect.ts";
import { recognise } from "./recognise.ts";

const sureFrom = 0.9;
/** PP-OCR has these of Vietnamese's vowels and drops the others, which leaves syllables with none. */
const vietnameseHint =
  /[ơưđ]|(?<!\p{L})(?:\p{L}{0,3}[àáâãăèéêìíĩòóôõùúũý]\p{L}{0,3}|(?:[b-dghk-npr-tvx]|[cgknpt]h|ng|tr)(?:ng|[cn]h|[cnt]))(?!\p{L})/giu;
const vietnamese: Accents = { languages: ["vie"], hintOf: ({ text }) => text.match(vietnameseHint)?.length ?? 0 };

/** Every line that PP-OCR finds, also those that it cannot read or has no time for. */
export async function readWithPpOcr(
  pixels: Pixels,
  scanner: Scanner,
  isOpen: (region: Region) => boolean,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  const detected = (await detectLines(pixels, scanner.scan({ angle: 0 }), workspace)).filter(isOpen);
  if (detected.length === 0) return [];
  const lines = await rightWayUp(await recognise(detected, pixels, workspace), pixels, workspace);
  const ink = inkLinesOf(scanner.scanFor(lines)).filter(({ region }) => isOpen(region));
  const all = await checkedAgainst(ink, lines, pixels, workspace);
  const { grey } = scanner;
  return readOtherScripts(await withAccents(all, vietnamese, grey, workspace), scriptsBeyondPpOcr, grey, workspace);
}

/** The detector passes over some lines, and its box around a short one may take in a rule. The ink shows both. */
async function checkedAgainst(
  ink: InkLine[],
  lines: Line[],
  pixels: Pixels,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  const inkIn = new Map(
    lines.map((line) => [line, ink.filter(({ region }) => covers(line.region, region) || covers(region, line.region))]),
  );
  const sure = lines.filter(({ confidence, text }) => confidence >= sureFrom && text.length > 2);
  if (sure.length === 0)
    return lines.map((line) => ({ ...line, isEvident: inkIn.get(line)?.some(({ isEvident }) => isEvident) }));

  const height = median(sure.map(({ region }) => region.height));
  const isOfItsSize = ({ region }: InkLine): boolean => region.height > 0.4 * height && region.height < 2 * height;
  const found = new Set([...inkIn.values()].flat());
  const missed = ink.filter(
    (line) => !found.has(line) && (isOfItsSize(line) || (line.isEvident && line.region.height < height)),
  );
  const unsure = lines.filter(
    ({ words }) => words.length === 0 || words.some(({ confidence }) => confidence < sureFrom),
  );
  const regionToRetry = (line: Line): Region => {
    const [own, ...more] = inkIn.get(line) ?? [];
    const isSame =
      own &&
      more.length === 0 &&
      Math.cos(own.region.angle - line.region.angle) > 0.99 &&
      own.region.width > line.region.width - 1.2 * line.region.height;
    return isSame ? roomy(own.region) : line.region;
  };
  const [retried, extra] = await Promise.all([
    recognise(unsure.map(regionToRetry), pixels, workspace, 1.3),
    recognise(
      missed.map(({ region }) => roomy(region)),
      pixels,
      workspace,
    ),
  ]);
  const checked = lines.map((line) => {
    const other = retried[unsure.indexOf(line)];
    const isLineLike = line.region.width > 1.5 * line.region.height && line.region.height > 0.75 * height;
    const isEvident = isLineLike || inkIn.get(line)?.some(isOfItsSize);
    return { ...(other && other.confidence > line.confidence ? other : line), isEvident };
  });
  // In a photo, much that is not print has its shapes.
  const isPage = countOf(missed, ({ isEvident }) => isEvident) <= countOf([...found], ({ isEvident }) => isEvident) / 2;
  const isPlain = ({ text, confidence }: Line): boolean => confidence >= sureFrom && /[\p{sc=Latin}\d]/u.test(text);
  return [
    ...checked,
    ...extra.flatMap((line, index) =>
      isPage && missed[index]?.isEvident ? { ...line, isEvident: true } : isPlain(line) ? line : [],
    ),
  ];
}

/** With the margin that the recogniser is used to. */
function roomy(region: Region): Region {
  return { ...region, width: region.width + 0.3 * region.height, height: 1.2 * region.height };
}

async function rightWayUp(lines: Line[], pixels: Pixels, workspace: PacedWorkspace): Promise<Line[]> {
  const doubtful = lines.filter(
    ({ confidence, region }) => confidence < sureFrom && region.width > 1.5 * region.height,
  );
  const regions = (some: Line[]): Region[] => some.map(({ region }) => upsideDown(region));
  const sample = doubtful.toSorted((a, b) => b.region.width - a.region.width).slice(0, 3);
  const flipped = await recognise(regions(sample), pixels, workspace);
  if (!flipped.some((line, index) => readsBetter(line, sample[index]))) return lines;

  // A page that is upside down has lines, such as "906", that read well either way.
  const others = await recognise(regions(lines), pixels, workspace);
  const isPageFlipped = sum(others.map(worth)) > sum(lines.map(worth));
  const [usual, unusual] = isPageFlipped ? [others, lines] : [lines, others];
  return usual.map((line, index) => {
    const other = unusual[index];
    return other && readsBetter(other, line) ? other : line;
  });
}

function readsBetter(line: Line, than: Line | undefined): boolean {
  return line.confidence >= sureFrom && line.text.length > 2 && line.confidence > (than?.confidence ?? 0) + 0.08;
}

function worth({ text, confidence }: Line): number {
  return text.length * confidence ** 4;
}
