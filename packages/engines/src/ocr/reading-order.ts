import type { Box } from "../layout/page.ts";
import { boundsOf, type Line, mainAngle, turned } from "./region.ts";
import { median } from "./statistics.ts";

/** A line, and its box on the page once that is turned upright. */
interface Placed extends Box {
  line: Line;
}

const leastColumnRows = 3;
/** Running text has lines of several words. A table's cells are shorter, and are read across. */
const leastColumnLineLength = 12;

/** Rows from top to bottom, each with its lines from start to end. Columns of running text come one after another. */
export function inReadingOrder(lines: readonly Line[]): Line[][] {
  const angle = mainAngle(lines.map(({ region }) => region));
  const placed = lines.map((line) => {
    const region = turned(line.region, -angle);
    // A long line that is slightly askew would otherwise reach into the rows beside it.
    const isLevel = Math.abs(Math.sin(region.angle)) < 0.2;
    return { line, ...boundsOf(isLevel ? { ...region, angle: 0 } : region) };
  });
  return arrange(placed).map((row) => row.map(({ line }) => line));
}

function arrange(lines: Placed[]): Placed[][] {
  const rows = rowsOf(lines);
  const arranged: Placed[][] = [];
  for (let first = 0; first < rows.length; ) {
    const block = columnsFrom(rows, first);
    arranged.push(...(block ? block.columns.flatMap(arrange) : rows.slice(first, first + 1)));
    first = block?.end ?? first + 1;
  }
  return arranged;
}

function rowsOf(lines: Placed[]): Placed[][] {
  const rows: Placed[][] = [];
  for (const line of lines.toSorted((a, b) => a.top + a.bottom - b.top - b.bottom)) {
    const row = rows.at(-1);
    if (row?.some((other) => isLevelWith(line, other)) && !row.some((other) => isAbove(other, line))) row.push(line);
    else rows.push([line]);
  }
  return rows.map((row) => row.sort((a, b) => (a.left - b.left) * (isRightToLeft(row) ? -1 : 1)));
}

function isLevelWith(a: Box, b: Box): boolean {
  return Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.bottom - a.top, b.bottom - b.top) / 2;
}

function isAbove(a: Box, b: Box): boolean {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left) > Math.min(a.right - a.left, b.right - b.left) / 2;
}

function isRightToLeft(lines: Placed[]): boolean {
  const text = lines.map(({ line }) => line.text).join("");
  return (text.match(/[\p{sc=Arabic}\p{sc=Hebrew}]/gu)?.length ?? 0) > (text.match(/\p{L}/gu)?.length ?? 0) / 2;
}

/** The two sides of a gutter that starts in the row `first`, and the row that ends it. */
function columnsFrom(rows: Placed[][], first: number): { columns: Placed[][]; end: number } | undefined {
  const start = rows.slice(first, first + leastColumnRows).flat();
  for (const gutter of start.map(({ left }) => left - 1).sort((a, b) => a - b)) {
    const height = median(start.map(({ top, bottom }) => bottom - top));
    const crosses = ({ left, right }: Box): boolean => left < gutter - height && right > gutter;
    let end = first;
    while (rows[end]?.some(crosses) === false) end++;
    const block = rows.slice(first, end);
    const isBefore = ({ right }: Box): boolean => right <= gutter;
    // Chat bubbles also keep to two sides, but take turns.
    const sideBySide = block.filter((row) => row.some(isBefore) && !row.every(isBefore));
    const columns = [block.flat().filter(isBefore), block.flat().filter((line) => !isBefore(line))];
    if (sideBySide.length >= leastColumnRows && columns.every(isRunningText)) {
      return { columns: isRightToLeft(start) ? columns.reverse() : columns, end };
    }
  }
  return undefined;
}

function isRunningText(column: Placed[]): boolean {
  return median(column.map(({ left, top, right, bottom }) => (right - left) / (bottom - top))) > leastColumnLineLength;
}
