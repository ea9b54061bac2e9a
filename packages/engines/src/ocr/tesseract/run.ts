import { readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure } from "@mediabus/core/failure";
import { runProgram } from "@mediabus/media/run-program";
import { scratchPath } from "@mediabus/media/workspace";
import type { Box } from "../../layout/page.ts";
import type { PacedWorkspace } from "../../pacing.ts";
import { type Grey, toPgm } from "../grey.ts";
import type { Text } from "../region.ts";
import { sum } from "../statistics.ts";

export interface Word extends Text, Box {
  /** The same for the words of one row. */
  row: string;
}

/** Tesseract's page segmentation modes. */
const modes = { block: "6", line: "7" };
const wordLevel = "5";
const maxMemoryBytes = 1_500_000_000;

/** Reads pictures of dark text on white. `languages` are Tesseract's names, joined by "+". */
export async function runTesseract(
  pictures: readonly Grey[],
  { languages, mode }: { languages: string; mode: keyof typeof modes },
  workspace: PacedWorkspace,
): Promise<{ text: string; words: Word[] }[]> {
  const list = resolve(scratchPath(workspace, "list"));
  const paths = pictures.map((_, index) => `${list}.${index}.pgm`);
  for (const [index, picture] of pictures.entries()) await writeFile(paths[index] ?? "", toPgm(picture));
  await writeFile(list, paths.join("\n"));

  const folder = workspace.tools.tesseractPath ?? "";
  // Otherwise these get a space after every syllable. Arabic would lose some of its own.
  const keepsSpaces = `preserve_interword_spaces=${Number(/^(kor|chi|jpn)/.test(languages))}`;
  const settings = [
    "tessedit_create_tsv=1",
    "tessedit_create_txt=1",
    keepsSpaces,
    "invert_threshold=0",
    // A row with many dots, as in Arabic, would be dropped as noise.
    "textord_noise_rejrows=0",
  ];
  const args = [
    ...[list, list, "--tessdata-dir", join(folder, "share/tessdata"), "-l", languages],
    ...["--psm", modes[mode], "--dpi", "300", ...settings.flatMap((setting) => ["-c", setting])],
  ];
  // Its threads cost more than they gain.
  const options = { env: { OMP_THREAD_LIMIT: "1" }, signal: workspace.signal, maxMemoryBytes };
  const { ok, ending } = await runProgram(join(folder, "bin/tesseract"), args, options);
  if (!ok) throw new Failure("crashed", `Tesseract ${ending}. Try again, and run "mediabus doctor" if it recurs.`);
  workspace.pace?.progress();

  const texts = (await readFile(`${list}.txt`, "utf8")).split("\f");
  const table = (await readFile(`${list}.tsv`, "utf8")).split("\n").map((row) => row.split("\t"));
  const byPage = Map.groupBy(
    table.filter((cells) => cells[0] === wordLevel && cells[11]?.trim()),
    (cells) => Number(cells[1]) - 1,
  );
  return pictures.map((_, page) => ({ text: tidy(texts[page] ?? ""), words: byPage.get(page)?.map(wordOf) ?? [] }));
}

function wordOf(cells: string[]): Word {
  const [left = 0, top = 0, width = 0, height = 0, percent = 0] = cells.slice(6, 11).map(Number);
  const box = { left, top, right: left + width, bottom: top + height };
  return { ...box, row: cells.slice(2, 5).join(), text: tidy(cells[11] ?? ""), confidence: percent / 100 };
}

/** Tesseract marks each change of direction, which a reader of the text has no use for. */
function tidy(text: string): string {
  return text
    .replace(/[\u200e\u200f]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** The mean over their characters. */
export function confidenceOf(texts: readonly Text[]): number {
  const length = sum(texts.map(({ text }) => text.length));
  return sum(texts.map(({ text, confidence }) => text.length * confidence)) / (length || 1);
}
