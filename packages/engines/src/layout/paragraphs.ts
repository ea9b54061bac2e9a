import { bullet, isMarker, isTight, itemNumber, type Line, wordsOf } from "./lines.ts";
import type { Block, Run, Word } from "./page.ts";
import { runsOf, textOf, withoutStart } from "./runs.ts";
import { gaps, type Span } from "./spans.ts";
import type { Wrapping } from "./wrapping.ts";

/** How many times the size of body text makes a heading of level 1, 2 and 3. */
const headingScales = [1.65, 1.3, 1.14];
const maxHeadingChars = 200;

/** What the lines of one column have in common. */
export interface Setting {
  bodySize: number;
  /** Where its longest line ends. */
  edge: number;
  /** The usual distance between a paragraph's baselines, in ems. */
  leading: number;
  wrapping: Wrapping;
}

export function settingOf(lines: readonly Line[], bodySize: number, wrapping: Wrapping): Setting {
  const steps = lines.slice(1).map(({ baseline, size }, index) => (baseline - (lines[index] as Line).baseline) / size);
  const usual = steps.filter((step) => step > 0.9).sort((a, b) => a - b)[Math.floor(steps.length / 4)] ?? 0;
  const leading = Math.min(Math.max(usual, 1.2), steps.length > 8 ? 2.4 : 1.3);
  return { bodySize, wrapping, leading, edge: lines.reduce((most, { right }) => Math.max(most, right), -Infinity) };
}

/** Headings, paragraphs and items of lists, each with the baseline that it starts on. */
export function paragraphsOf(lines: readonly Line[], setting: Setting): { block: Block; at: number }[] {
  const found: { block: Block; at: number }[] = [];
  const indents: number[] = [];
  let open: { runs: Run[]; words: Word[]; first: Line; last: Line; isNumbered: boolean; isEnded: boolean } | undefined;
  const close = (): void => {
    if (open) found.push({ block: blockOf(open, indents.length - 1, setting), at: open.first.baseline });
    open = undefined;
  };

  for (const line of lines) {
    const runs = runsOfLine(line);
    const text = textOf(runs);
    const isWrapped = open !== undefined && wraps(open.last, text, setting.edge);
    const isNumbered = itemNumber.test(text);
    const startsItem = bullet.test(text) || (isNumbered && (!isWrapped || open?.isNumbered));
    const mayHang = isWrapped && (indents.length > 0 || !open?.isEnded);
    if (open && (startsItem || !follows(open.last, line, setting.leading, mayHang))) close();
    if (startsItem) nest(indents, line);
    else if (!open) indents.length = 0;
    open ??= { runs: [], words: [], first: line, last: line, isNumbered, isEnded: false };
    open.words.push(...wordsOf(line));
    // A receipt's lines fill their width as prose does, so a scan keeps its lines.
    setting.wrapping.join(open.runs, runs, isWrapped && !open.words[0]?.isScanned);
    open.last = line;
    open.isEnded = ".!?".includes(text.at(-1) ?? "");
  }
  close();
  return found;
}

function runsOfLine(line: Line): Run[] {
  return runsOf(wordsOf(line), isRunning(line) ? Infinity : gaps.cell);
}

/** No gap in it says more than a space does, but for the one after a list's marker. */
function isRunning(line: Line): boolean {
  const { spans } = line;
  return isTight(spans.length > 1 && isMarker(spans[0] as Span) ? { ...line, spans: spans.slice(1) } : line);
}

function blockOf(
  { runs, words, last: { size } }: { runs: Run[]; words: Word[]; last: Line },
  depth: number,
  { bodySize }: Setting,
): Block {
  const text = textOf(runs);
  const level = headingScales.findIndex((scale) => size >= scale * bodySize) + 1;
  const isSeen = runs.some(({ marks }) => !marks?.concealment);
  if (level && isSeen && text.length <= maxHeadingChars && /\p{L}{2}/u.test(text) && !bullet.test(text)) {
    return { type: "heading", runs, words, level };
  }
  const number = itemNumber.exec(text)?.[0];
  const marker = number ?? bullet.exec(text)?.[0];
  // A marker that is struck out or concealed must keep its marks.
  const { isStruck, concealment, position } = runs[0]?.marks ?? {};
  if (!marker || isStruck || concealment || position) return { type: "paragraph", runs, words };
  return { type: "item", runs: withoutStart(runs, marker.length), words, depth, marker: number?.trim() };
}

/** Whether a line ended only because the next word had no room on it. Other breaks are kept, as in an address. */
function wraps(line: Line, next: string, edge: number): boolean {
  const { left, right, size } = line;
  const nextWord = /^\S{0,20}/.exec(next)?.[0] ?? "";
  return right - left > 12 * size && edge - right < (nextWord.length + 1) * 0.65 * size && isRunning(line);
}

function follows(above: Line, line: Line, leading: number, mayHang: boolean): boolean {
  const isIndented = !mayHang && line.left > above.left + 0.8 * line.size && line.right > above.right - line.size / 10;
  const isAlike = Math.abs(line.size - above.size) < 0.1 * line.size;
  return isAlike && !isIndented && line.baseline - above.baseline < 1.25 * leading * line.size;
}

function nest(indents: number[], { left, size }: Line): void {
  while ((indents.at(-1) ?? -Infinity) > left - size) indents.pop();
  indents.push(left);
}
