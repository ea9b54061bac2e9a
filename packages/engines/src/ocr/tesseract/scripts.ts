import type { Pixels } from "@mediabus/media/image/pixels";
import { type PacedWorkspace, unlessWrappedUp } from "../../pacing.ts";
import { cutOut } from "../cut-out.ts";
import { darkOnLight, type Grey, toGrey } from "../grey.ts";
import { type Line, longest, type Region, upsideDown } from "../region.ts";
import { highest, sum } from "../statistics.ts";
import type { Script } from "./languages.ts";
import { confidenceOf, runTesseract, type Word } from "./run.ts";

const sampleSize = 3;
const maxScripts = 4;
const lineHeight = 56;
const maxLineWidth = 8000;
const sureWordFrom = 0.75;
/** Such a word could as well be badly printed Latin. */
const looksLatin = /^[АВЕЗКМНОРСТУХЯаеорсухΑΒΕΖΗΙΚΛΜΝΟΡΤΥΧο\P{L}]+$/u;
const leastLetters = 4;
const leastConfidence = 0.55;
/** A line that its first reader was this sure of is not read again. */
const settledFrom = 0.985;

/** Has Tesseract read the lines that are in scripts which the first reader lacks. It finds out which from a sample. */
export async function readOtherScripts(
  lines: Line[],
  scripts: readonly Script[],
  pixels: Pixels,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  const read = await unlessWrappedUp(tryScripts(lines, scripts, pixels, workspace), workspace);
  // What the first reader made of another script is nonsense.
  return read ?? lines.filter(({ seemsForeign }) => !seemsForeign);
}

async function tryScripts(
  lines: Line[],
  scripts: readonly Script[],
  pixels: Pixels,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  let result = lines;
  let untried = scripts;
  while (scripts.length - untried.length < maxScripts) {
    const strange = result.filter(({ seemsForeign }) => seemsForeign).map(({ region }) => region);
    const sample = longest(strange, sampleSize);
    const isWayUpKnown = result.some(({ text, confidence }) => confidence > 0.85 && /\p{L}{4}/u.test(text));
    const upright = await findScript(sample, untried, pixels, workspace);
    const found =
      upright ?? (isWayUpKnown ? undefined : await findScript(sample.map(upsideDown), untried, pixels, workspace));
    if (!found) break;
    untried = untried.filter((script) => script !== found);
    const open = result.filter(({ seemsForeign, confidence }) => seemsForeign || confidence < settledFrom);
    const regions = open.map(({ region }) => (upright ? region : upsideDown(region)));
    const readings = await readIn(found, regions, pixels, workspace);
    const better = new Map(open.map((line, index) => [line, readings[index]]));
    result = result.map((line) => {
      const reading = better.get(line);
      return reading && (line.seemsForeign || reading.confidence > line.confidence - 0.1) ? reading : line;
    });
  }
  return result;
}

async function findScript(
  sample: Region[],
  candidates: readonly Script[],
  pixels: Pixels,
  workspace: PacedWorkspace,
): Promise<Script | undefined> {
  if (sample.length === 0 || candidates.length === 0) return undefined;
  const languages = candidates.map(({ languages }) => languages[0]).join("+");
  const pictures = sample.map((region) => lineOf(pixels, region));
  const readings = await runTesseract(pictures, { languages, mode: "line" }, workspace);
  const lettersIn = (script: Script): number => sum(readings.map(({ words }) => sureLetters(words, script)));
  return highest(
    candidates.filter((script) => lettersIn(script) >= leastLetters),
    lettersIn,
  );
}

/** Each region in whichever of the script's languages reads it best, or nothing if it is not in that script. */
async function readIn(
  script: Script,
  regions: Region[],
  pixels: Pixels,
  workspace: PacedWorkspace,
): Promise<(Line | undefined)[]> {
  const pictures = regions.map((region) => lineOf(pixels, region));
  const byLanguage = await Promise.all(
    script.languages.map((language) => runTesseract(pictures, { languages: language, mode: "line" }, workspace)),
  );
  const isTold = ({ text, confidence }: Word): boolean => confidence >= sureWordFrom && !!script.telltale?.test(text);
  const suited = byLanguage.at(-1)?.some(({ words }) => words.some(isTold)) ? byLanguage.slice(-1) : byLanguage;
  return regions.map((region, index) => {
    const lines = suited
      .flatMap((readings) => readings[index] ?? [])
      .filter(({ words }) => sureLetters(words, script) >= 2)
      .map(({ text, words }) => ({ region, text, confidence: confidenceOf(words) }));
    return highest(
      lines.filter(({ confidence }) => confidence >= leastConfidence),
      ({ confidence }) => confidence,
    );
  });
}

function sureLetters(words: Word[], { letters }: Script): number {
  if (confidenceOf(words) < leastConfidence) return 0;
  const sure = words.filter(({ text, confidence }) => confidence >= sureWordFrom && !looksLatin.test(text));
  return sum(sure.map(({ text }) => text.match(letters)?.length ?? 0));
}

function lineOf(pixels: Pixels, region: Region): Grey {
  // Accents and tails reach past a line's region.
  const roomy = { ...region, width: region.width + region.height / 2, height: region.height * 1.2 };
  const width = Math.min(Math.ceil((lineHeight * roomy.width) / roomy.height), maxLineWidth);
  return darkOnLight(toGrey(cutOut(pixels, roomy, width, lineHeight)));
}
