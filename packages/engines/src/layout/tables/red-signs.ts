import { roughTextOf } from "../spans.ts";
import type { FoundCell } from "./table.ts";

const amount = /^(?:\p{Sc} ?\d[\d.,' ]*|\d[\d.,' ]* ?\p{Sc}|\d[\d.,' ]*[.,]\d\d|\d{1,3}(?:,\d{3})+)$/u;

const isRed = ({ words }: FoundCell): boolean => words.every((word) => word.isRed && !word.marks);

/**
 * Amounts whose only sign is that they are red, as spreadsheets print them. Red also means "look here", so it counts
 * only in a column of amounts of which some are black and none has a sign, and not in a row that is red throughout.
 */
export function redNegativesOf(cells: readonly FoundCell[]): Set<FoundCell> {
  if (!cells.some(isRed)) return new Set();
  const isAmount = (cell: FoundCell): boolean => amount.test(roughTextOf(cell));
  const stressed = new Set(
    cells.filter((cell) => isRed(cell) && /\p{L}/u.test(roughTextOf(cell))).map(({ row }) => row),
  );
  const negatives = [...Map.groupBy(cells, ({ column }) => column).values()].flatMap((column) => {
    const figures = column.filter(
      (cell, index) => /^\P{L}*\d\P{L}*$/u.test(roughTextOf(cell)) && (index > 0 || isAmount(cell)),
    );
    if (!figures.every(isAmount) || figures.every(isRed)) return [];
    const values = figures.map((cell) => Number(roughTextOf(cell).replace(/\D/g, "")));
    const isTotal = (index: number): boolean =>
      values[index] === values.slice(0, index).reduce((sum, value) => sum + value, 0);
    return figures.filter(
      (cell, index) => isRed(cell) && !stressed.has(cell.row) && values[index] !== 0 && !isTotal(index),
    );
  });
  return new Set(negatives);
}
