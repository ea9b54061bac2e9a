import { countOf, splitWhere } from "../geometry.ts";
import { linesOfWords, wordsOf } from "../lines.ts";
import { labelOf, rowsOf, valueColumnsOf } from "./rows.ts";
import { goesOn, isData, pieceOf, type Strip } from "./strips.ts";
import type { FoundCell } from "./table.ts";

/** A band is what lies between two level rules of a grid. Mostly it is one row, but it may be a group of rows. */
export function withRowsParted(filled: readonly FoundCell[], angle: number): FoundCell[] {
  const bands = [...Map.groupBy(filled, ({ row }) => row).values()].map((cells) => ({
    cells,
    strips: stripsOf(cells, angle),
  }));
  const isSparse = bands.length <= 6 && countOf(bands, ({ strips }) => strips.length === 1) <= 3;
  const parted = bands.map(({ cells, strips }, index) => ({
    cells,
    rows: rowsIn(strips, index === 0, isSparse, bands.length),
  }));
  const starts: number[] = [];
  let count = 0;
  for (const { cells, rows } of parted) {
    while (starts.length <= (cells[0] as FoundCell).row) starts.push(count);
    count += Math.max(1, rows.length);
  }
  return parted.flatMap(({ cells, rows }) => {
    const row = starts[(cells[0] as FoundCell).row] as number;
    const rowOf = new Map(
      rows.flatMap((strips, index) =>
        strips.flatMap(({ pieces }) => pieces.flatMap(({ words }) => words.map((word) => [word, index] as const))),
      ),
    );
    return cells.flatMap((cell) => {
      const parts = [...Map.groupBy(cell.words, (word) => rowOf.get(word))];
      if (parts[0]?.[0] === undefined)
        return { ...cell, row, rowSpan: (starts[cell.row + cell.rowSpan] ?? count) - row };
      return parts.map(([index = 0, words]) => ({ ...cell, words, row: row + index }));
    });
  });
}

/** Its lines. Columns count from the first that has a cell of this band alone. */
function stripsOf(cells: readonly FoundCell[], angle: number): Strip[] {
  const own = cells.filter(({ words, rowSpan }) => rowSpan === 1 && words.every((word) => word.angle === angle));
  const isOneLine = ({ words }: FoundCell): boolean => words.every(({ baseline }) => baseline === words[0]?.baseline);
  const origin = own[0]?.column ?? 0;
  if (own.every(isOneLine)) return own.slice(0, 1).map(() => ({ pieces: [], baseline: 0, size: 1 }));
  const lines = own.flatMap(({ words, column }) =>
    linesOfWords(words).map((line) => ({ line, piece: pieceOf(wordsOf(line), column - origin) })),
  );
  lines.sort((a, b) => a.line.baseline - b.line.baseline);
  return splitWhere(
    lines,
    ({ line }, _, [first]) => line.baseline - (first?.line.baseline ?? 0) > 0.45 * line.size,
  ).map((level) => {
    const { baseline, size } = (level[0] as (typeof level)[0]).line;
    return { baseline, size, pieces: level.map(({ piece }) => piece).sort((a, b) => a.first - b.first) };
  });
}

/** None where it is one row. */
function rowsIn(strips: Strip[], isHead: boolean, isSparse: boolean, bandCount: number): Strip[][] {
  if (strips.length < 2) return [];
  const figures = valueColumnsOf(strips);
  // A figure in brackets belongs to the one above it.
  const valuesIn = (row: Strip[]): number =>
    countOf(
      row.flatMap(({ pieces }) => pieces),
      ({ first, isValue, text }) => isValue && figures.has(first) && !/^[([]/.test(text),
    );
  const rows = rowsOf(strips, () => false);
  const whole = rows.filter(
    (row) => row.some(labelOf) && row.some(({ pieces }) => pieces.some(({ first }) => first > 0)),
  );
  const withFigures = whole.filter((row) => valuesIn(row) > 0 && (!isHead || row.some(isData)));
  const startsAfresh = (row: Strip[]): boolean => !goesOn(row.map(labelOf).find(Boolean)?.text ?? "");
  const isPair = !isHead && withFigures.every((row) => startsAfresh(row) && (isSparse || valuesIn(row) > 1));
  if (withFigures.length >= (isPair ? 2 : 3)) return rows;

  // Rows of words are told apart by the blank lines between them, or by there being no other rows.
  const isSpaced = ([first]: Strip[]): boolean =>
    first !== undefined &&
    first.baseline - (strips[strips.indexOf(first) - 1]?.baseline ?? -Infinity) > 1.6 * first.size;
  const areRows =
    (whole.length >= 2 && whole.every(isSpaced)) ||
    (bandCount <= 3 && whole.length >= 3 && whole.length > 0.6 * strips.length);
  return !isHead && isSparse && areRows ? rows : [];
}
