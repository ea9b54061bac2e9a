import { type PacedWorkspace, unlessWrappedUp } from "../../pacing.ts";
import type { Grey } from "../grey.ts";
import { type Line, longest, type Region, upsideDown, type Word } from "../region.ts";
import { highest, sum } from "../statistics.ts";
import { arabicOrPersian } from "./arabic.ts";
import { arabic, type Script, urdu } from "./languages.ts";
import { confidenceOf, readLines } from "./lines.ts";
import { confirmed } from "./vote.ts";

const sampleSize = 3;
const maxScripts = 4;
const sureWordFrom = 0.75;
/** Such a word could as well be badly printed Latin. */
const looksLatin = /^[АВЕЗКМНОРСТУХЯаеорсухΑΒΕΖΗΙΚΛΜΝΟΡΤΥΧο\P{L}]+$/u;
const leastConfidence = 0.55;
/** A line that its first reader was this sure of is not read again. */
const settledFrom = 0.985;

/** Has Tesseract read the lines that are in scripts which the first reader lacks. It finds out which from a sample. */
export async function readOtherScripts(
  lines: Line[],
  scripts: readonly Script[],
  grey: Grey,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  const read = await unlessWrappedUp(tryScripts(lines, scripts, grey, workspace), workspace);
  // What the first reader made of another script is nonsense.
  return read ?? lines.filter(({ seemsForeign }) => !seemsForeign);
}

async function tryScripts(
  lines: Line[],
  scripts: readonly Script[],
  grey: Grey,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  let result = lines;
  const tried = new Set<Script>();
  const isWayUpKnown = lines.some(({ text, confidence }) => confidence > 0.85 && /\p{L}{4}/u.test(text));
  while (tried.size < maxScripts) {
    const strange = new Map(result.filter(({ seemsForeign }) => seemsForeign).map((line) => [line.region, line]));
    const regions = longest([...strange.keys()], sampleSize);
    const sample = regions.map((region) => strange.get(region) as Line);
    const upright = await findScript(sample, scripts, tried, grey, workspace);
    const flipped = sample.map((line) => ({ ...line, region: upsideDown(line.region) }));
    const found =
      upright ??
      (isWayUpKnown || tried.size > 0 ? undefined : await findScript(flipped, scripts, tried, grey, workspace));
    if (!found) break;
    tried.add(found);
    const open = result.filter(({ seemsForeign, confidence }) => seemsForeign || confidence < settledFrom);
    const readings = await readIn(
      found,
      open.map(({ region }) => (upright ? region : upsideDown(region))),
      grey,
      workspace,
    );
    const others = new Map(open.map((line, index) => [line, readings[index]]));
    result = result.map((line) => {
      const other = others.get(line);
      return other && isBetter(other, line, found) ? { ...other, isEvident: true } : line;
    });
  }
  // On a page with another script, what still seems foreign probably is.
  const isAmiss = (line: Line): boolean => tried.size > 0 && !!line.seemsForeign;
  const doubted = (word: Word): Word => ({
    ...word,
    isDoubted:
      word.isDoubted || (/\p{L}/u.test(word.text) && (word.confidence < 0.9 || /[^\p{ASCII}]/u.test(word.text))),
  });
  return result.map((line) => (isAmiss(line) ? { ...line, words: line.words.map(doubted) } : line));
}

/** Worn print reads badly in every script, and now and then a little less so in a wrong one. */
async function findScript(
  sample: Line[],
  scripts: readonly Script[],
  tried: ReadonlySet<Script>,
  grey: Grey,
  workspace: PacedWorkspace,
): Promise<Script | undefined> {
  const languages = ["eng", ...scripts.map(({ languages }) => languages[0])].join("+");
  const readings = await readLines(
    sample.map(({ region }) => region),
    grey,
    languages,
    workspace,
  );
  const evidenceOf = (script: Script): number =>
    sum(
      readings.map(({ words, text, confidence }) => {
        const count = sureLetters(words, script);
        return confidence >= leastConfidence + 0.1 && count >= text.length / 6 ? count : 0;
      }),
    );
  return highest(
    scripts.filter((script) => !tried.has(script) && evidenceOf(script) >= 4),
    evidenceOf,
  );
}

/** Each region in whichever of the script's languages reads it best. */
async function readIn(script: Script, regions: Region[], grey: Grey, workspace: PacedWorkspace): Promise<Line[]> {
  const byLanguage = await Promise.all(
    script.languages.map(async (language) =>
      confirmed(await readLines(regions, grey, language, workspace), grey, language, workspace),
    ),
  );
  // With English at hand, Tesseract makes a Latin word of any that it finds hard.
  const worthOf = ({ confidence, words }: Line): number =>
    confidence - Number(words.some((word) => word.confidence < sureWordFrom && /[a-z]/i.test(word.text)));
  const bestOf = (readings: Line[][]): Line[] =>
    regions.flatMap(
      (_, index) =>
        highest(
          readings.flatMap((lines) => lines[index] ?? []),
          worthOf,
        ) ?? [],
    );
  if (script !== arabic) return bestOf(byLanguage);
  const readInUrdu = (lines: Line[]): Promise<Line[]> =>
    readLines(
      lines.map(({ region }) => region),
      grey,
      urdu,
      workspace,
    );
  return arabicOrPersian(bestOf(byLanguage.slice(0, -1)), byLanguage.at(-1) ?? [], readInUrdu);
}

/** The first reader can be sure of the few letters that it took from a foreign line. */
function isBetter(other: Line, line: Line, script: Script): boolean {
  const toBeat = line.seemsForeign ? Math.min(line.confidence, sureWordFrom) : line.confidence - 0.1;
  return sureLetters(other.words, script) >= 2 && other.confidence > toBeat;
}

function sureLetters(words: Word[], { letters }: Script): number {
  if (confidenceOf(words) < leastConfidence) return 0;
  const sure = words.filter(({ text, confidence }) => confidence >= sureWordFrom && !looksLatin.test(text));
  return sum(sure.map(({ text }) => text.match(letters)?.length ?? 0));
}
