import { centreOf, countOf, rankOf } from "../geometry.ts";
import { linesOfWords } from "../lines.ts";
import type { Word } from "../page.ts";
import type { Grid } from "./grids.ts";
import { Rules } from "./rules.ts";
import { goesOn, stripOf } from "./strips.ts";
import { type FoundCell, isValue } from "./table.ts";

/** A grid's cells, empty ones too, from the words in each of its places. Places with no rule between them are one. */
export function mergedCellsOf(grid: Grid, places: Word[][][], em: number): FoundCell[] {
  const { xs, ys } = grid;
  const reach = 0.4 * em;
  const isRuled = (rules: Grid["level"], at: number, left: number, right: number): boolean =>
    rules.coverage(at - reach, at + reach, { left, right }) > 0.6;

  const rows = places.map((words, row) => {
    const starts = words
      .map((_, column) => column)
      .filter(
        (column) =>
          column === 0 || isRuled(grid.upright, xs[column] as number, ys[row] as number, ys[row + 1] as number),
      );
    return starts.flatMap((start, index) => cellsAcross(words, start, starts[index + 1] ?? words.length, xs, row));
  });

  const cells: FoundCell[] = [];
  const taken = new Set<FoundCell>();
  for (const cell of rows.flat()) {
    if (taken.has(cell)) continue;
    const { column, columnSpan } = cell;
    const stack = [cell];
    for (let row = cell.row + 1; row < rows.length; row++) {
      if (isRuled(grid.level, ys[row] as number, xs[column] as number, xs[column + columnSpan] as number)) break;
      const below = rows[row]?.find((other) => other.column === column && other.columnSpan === columnSpan);
      if (!below) break;
      stack.push(below);
      taken.add(below);
    }
    if (stack.length === 1 || areApart(stack)) cells.push(...stack);
    else cells.push({ ...cell, rowSpan: stack.length, words: stack.flatMap(({ words }) => words) });
  }
  for (const { words } of cells) words.sort((a, b) => a.order - b.order);
  return cells.sort((a, b) => a.row - b.row || a.column - b.column);
}

/** Places of one row with no rule between them are still cells of their own if their words keep well apart. */
function cellsAcross(places: Word[][], start: number, end: number, xs: number[], row: number): FoundCell[] {
  const cellOf = (from: number, to: number, words: Word[]): FoundCell => ({
    words,
    row,
    rowSpan: 1,
    column: from,
    columnSpan: to - from,
  });
  const whole = cellOf(start, end, places.slice(start, end).flat());
  if (end - start === 1 || whole.words.some(({ angle }) => angle !== whole.words[0]?.angle)) return [whole];
  const strips = linesOfWords(whole.words.sort((a, b) => a.order - b.order)).map((line) => stripOf(line, Rules.none));
  const pieces = strips.flatMap((strip) => strip.pieces);
  const cuts = [start];
  let partsWords = false;
  for (let column = start + 1; column < end; column++) {
    const [x, slack] = [xs[column] as number, (strips[0]?.size ?? 0) / 5];
    const crossing = countOf(pieces, ({ left, right }) => left < x - slack && right > x + slack);
    const parted = countOf(strips, (strip) => new Set(strip.pieces.map((piece) => centreOf(piece) < x)).size > 1);
    // One long text may run on into the next column.
    if (crossing > parted / 4) continue;
    cuts.push(column);
    partsWords ||= parted > 0;
  }
  if (!partsWords) return [whole];
  const centres = new Map(pieces.flatMap((piece) => piece.words.map((word) => [word, centreOf(piece)] as const)));
  const bounds = cuts.map((column) => xs[column] as number);
  const groups = Map.groupBy(whole.words, (word) =>
    Math.max(0, rankOf(centres.get(word) ?? centreOf(word), bounds) - 1),
  );
  return cuts.map((from, index) => cellOf(from, cuts[index + 1] ?? end, groups.get(index) ?? []));
}

/** Likewise down a column, where each place has a figure or a label of its own. */
function areApart(stack: FoundCell[]): boolean {
  const filled = stack.flatMap(({ words }) => (words.length > 0 ? [words] : []));
  if (filled.length < 2) return false;
  if (filled.every((words) => words.every(({ text }) => isValue(text)))) return true;
  const isFar = (words: Word[], index: number): boolean => {
    const [first, above] = [words[0] as Word, filled[index - 1]?.at(-1)];
    return !above || first.baseline - above.baseline > 1.5 * first.size;
  };
  const starts = countOf(filled, ([word]) => !goesOn(word?.text ?? ""));
  return (
    starts === filled.length && (filled.every(isFar) || (filled.length > 3 && filled.length > 0.75 * stack.length))
  );
}
