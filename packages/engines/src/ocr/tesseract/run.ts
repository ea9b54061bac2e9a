import { rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { scratchPath } from "@mediabus/media/workspace";
import { type Command, Supervisor } from "../../native/supervisor.ts";
import { threads } from "../../native/threads.ts";
import { type PacedWorkspace, Turns } from "../../pacing.ts";
import { type Grey, toPgm } from "../grey.ts";
import type { Word } from "../region.ts";

interface Reader {
  supervisor: Supervisor;
  /** Those that it has loaded. */
  languages?: string;
}

const places = Math.min(threads(), 4);
const turns = new Turns(places);
/** One more than work at once, so that a question in other languages need not unload the usual one. The longest idle is first. */
const idle = Array.from(
  { length: places + 1 },
  (): Reader => ({ supervisor: new Supervisor({ title: "Tesseract", reason: "crashed" }) }),
);
/** Tesseract makes a word of every syllable of these. */
const unspaced = /^(kor|chi|jpn|tha)/;
const linesAtOnce = 12;
const [pageLevel, wordLevel] = ["1", "5"];
/** Tesseract marks only the start of each answer, so a picture of nothing follows each request. */
const endMark = toPgm({ width: 3, height: 3, data: new Uint8Array(9).fill(255) });

/**
 * Reads lines of dark print on white, which are drawn only when their turn comes. `languages` are Tesseract's names,
 * joined by "+". Each line's words are in the order of reading, with their ends in pixels.
 */
export async function runTesseract(
  lines: readonly (() => Grey)[],
  languages: string,
  workspace: PacedWorkspace,
): Promise<Word[][]> {
  const size = Math.min(linesAtOnce, Math.max(Math.ceil(lines.length / places), 4));
  const batches = [...Map.groupBy(lines, (_, index) => Math.floor(index / size)).values()];
  const read = batches.map((batch) =>
    turns.take(async () => {
      const loaded = idle.findLastIndex((reader) => reader.languages === languages);
      const [reader] = idle.splice(Math.max(loaded, 0), 1) as [Reader];
      reader.languages = languages;
      try {
        return await ask(
          reader.supervisor,
          batch.map((draw) => draw()),
          languages,
          workspace,
        );
      } finally {
        idle.push(reader);
      }
    }, workspace),
  );
  return (await Promise.all(read)).flat();
}

async function ask(
  supervisor: Supervisor,
  lines: Grey[],
  languages: string,
  workspace: PacedWorkspace,
): Promise<Word[][]> {
  using exchange = supervisor.open(commandOf(languages, workspace), workspace.signal);
  const paths = [...lines.map(toPgm), endMark].map((bytes) => {
    const path = resolve(scratchPath(workspace, "pgm"));
    writeFileSync(path, bytes);
    return path;
  });
  exchange.send(`${paths.join("\n")}\n`);
  const answers: { rows: string[][]; text: string }[] = [];
  while (answers.length < paths.length) {
    const cells = (await exchange.nextLine()).split("\t");
    const answer = answers.at(-1);
    if (cells.length > 1 && cells[0] === pageLevel) answers.push({ rows: [], text: "" });
    else if (answer && cells.length === 1) answer.text += ` ${cells[0]}`;
    else if (cells[0] === wordLevel) answer?.rows.push(cells);
  }
  for (const path of paths) rmSync(path);
  workspace.pace?.progress();
  return answers.slice(0, -1).map(({ rows, text }) => wordsOf(rows, unspaced.test(languages) ? text : ""));
}

function commandOf(languages: string, { tools: { tesseractPath = "" } }: PacedWorkspace): Command {
  const settings = [
    ...["stream_filelist=1", "tessedit_create_tsv=1", "tessedit_create_txt=1", "page_separator=", "invert_threshold=0"],
    `preserve_interword_spaces=${Number(unspaced.test(languages))}`,
    // A row with many dots, as in Arabic, would be dropped as noise.
    "textord_noise_rejrows=0",
    // It would repeat what it reads in its log.
    "debug_file=/dev/null",
  ];
  const args = [
    "stdin",
    "stdout",
    "--tessdata-dir",
    join(tesseractPath, "share/tessdata"),
    "-l",
    languages,
    "--psm",
    "7",
    "--dpi",
    "300",
  ];
  // Its threads cost more than they gain.
  return {
    program: join(tesseractPath, "bin/tesseract"),
    args: [...args, ...settings.flatMap((setting) => ["-c", setting])],
    env: { OMP_THREAD_LIMIT: "1" },
  };
}

/** Its table has the boxes, and only its text says which of them have a space between them. */
function wordsOf(rows: string[][], line: string): Word[] {
  const words: Word[] = [];
  let rest = visible(line);
  for (const cells of rows) {
    const [left = 0, , width = 0, , percent = 0] = cells.slice(6, 11).map(Number);
    const text = visible(cells[11] ?? "").trim();
    if (!text) continue;
    const word = { text, confidence: percent / 100, from: left, to: left + width };
    const before = words.at(-1);
    if (before && rest.startsWith(text)) {
      const confidence =
        (before.confidence * before.text.length + word.confidence * text.length) / (before.text + text).length;
      Object.assign(before, {
        text: before.text + text,
        confidence,
        from: Math.min(before.from, word.from),
        to: Math.max(before.to, word.to),
      });
    } else words.push(word);
    rest = rest.trimStart().slice(text.length);
  }
  return words;
}

/** Tesseract marks each change of direction, and ends Tamil words in a joiner. A reader of the text has no use for them. */
function visible(text: string): string {
  return text.replace(/[\u200e\u200f]|\u200c(?!\p{L})/gu, "");
}
