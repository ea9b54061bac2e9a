import { type Block, inCell, type Line } from "./block.ts";
import type { Place } from "./model.ts";

interface Cell {
  blocks: Block[];
  row: number;
  column: number;
  /** The first row and column past it. */
  rowEnd: number;
  columnEnd: number;
}

/** As HTML has it. A wider cell still covers its places, but does not push later cells aside. */
const maxHeldColumns = 1000;

/** Holds only its filled cells: a sheet may use column XFD and none before it. */
export class Table {
  /** Of the cell that is being written. */
  blocks: Block[] = [];
  readonly #keptColumns: number;
  readonly #quoteDepth: number;
  readonly #rows: Cell[][] = [];
  /** The latest cell in each column, filled or not. */
  readonly #above = new Map<number, Cell>();
  #left?: Cell;
  #row = 0;
  #column = 0;

  constructor(keptColumns: number, quoteDepth: number) {
    this.#quoteDepth = quoteDepth;
    this.#keptColumns = keptColumns;
  }

  endCell({ column = this.#nextFreeColumn(), columnSpan = 1, rowSpan = 1, continues }: Place): void {
    const [row, blocks] = [this.#row, this.blocks];
    const cell = { blocks, row, column, rowEnd: row + spanOf(rowSpan), columnEnd: column + spanOf(columnSpan) };
    this.blocks = [];
    this.#column = cell.columnEnd;
    const first = continues && (continues === "left" ? this.#left : this.#above.get(column));
    if (first && first.rowEnd >= row && blocks.length === 0) {
      first.rowEnd = Math.max(first.rowEnd, cell.rowEnd);
      first.columnEnd = Math.max(first.columnEnd, cell.columnEnd);
      this.#left = first;
      this.#above.set(column, first);
      return;
    }
    this.#left = cell;
    const heldEnd = Math.min(cell.columnEnd, column + (rowSpan > 1 ? maxHeldColumns : 1));
    for (let held = column; held < heldEnd; held++) this.#above.set(held, cell);
    if (blocks.length === 0) return;
    const last = this.#rows.at(-1);
    if (last?.[0]?.row === row) last.push(cell);
    else this.#rows.push([cell]);
  }

  endRow(count: number): void {
    if (this.blocks.length > 0) this.endCell({});
    this.#row += count;
    this.#column = 0;
    this.#left = undefined;
  }

  /** Without the rows and columns in which no cell starts. */
  *finish(): Generator<Block> {
    const [rows, quoteDepth] = [this.#rows, this.#quoteDepth];
    for (const [title] of rows.splice(0, this.#titleCount())) yield* title?.blocks ?? [];

    const columns = this.#columns();
    const indexes = new Map(columns.map((column, index) => [column, index]));
    const covering: ({ line: Line; rowEnd: number } | undefined)[] = [];
    for (const [index, cells] of rows.entries()) {
      const row = cells[0]?.row ?? 0;
      for (const { blocks, column, columnEnd, rowEnd } of cells) {
        const [start = 0, line] = [indexes.get(column), inCell(blocks, quoteDepth)];
        const isTitle = start === 0 && columnEnd > (columns.at(-1) ?? 0);
        for (let at = start; (columns[at] ?? Infinity) < columnEnd; at++) {
          covering[at] = isTitle && at > start ? undefined : { line, rowEnd };
        }
      }
      const lines = columns.map((_, at) => (covering[at] && covering[at].rowEnd > row ? covering[at].line : []));
      yield { type: "row", cells: lines, isFirst: index === 0, isLast: index === rows.length - 1, quoteDepth };
    }
  }

  #nextFreeColumn(): number {
    let column = this.#column;
    while ((this.#above.get(column)?.rowEnd ?? 0) > this.#row) column++;
    return column;
  }

  /** Lone cells above the first full row are a title. Where all cells are alone in one column, they only frame prose. */
  #titleCount(): number {
    const [rows, columns] = [this.#rows, this.#columns()];
    if (columns.length < 2) return rows.length;
    if (rows.every((cells) => cells.length < 2)) return 0;
    // A lone cell in a later column heads that column, and one that reaches down labels the rows below.
    return rows.findIndex(
      ([cell, next], index) =>
        next || cell?.column !== columns[0] || (cell?.rowEnd ?? 0) > (rows[index + 1]?.[0]?.row ?? 0),
    );
  }

  #columns(): number[] {
    const columns = new Set(Array(this.#keptColumns).keys());
    for (const cells of this.#rows) for (const { column } of cells) columns.add(column);
    return [...columns].sort((a, b) => a - b);
  }
}

function spanOf(given: number): number {
  return given >= 1 ? Math.floor(given) : 1;
}
