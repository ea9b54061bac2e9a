/** A row's filled cells, by column. A sheet may use column XFD and none before it. */
export type Row = Map<number, string>;

/** A table as blocks of Markdown, without its empty rows and columns. A block ends with the line break that follows it. */
export function* tableBlocks(allRows: Row[]): Generator<string> {
  const rows = allRows.filter((row) => row.size > 0);
  // Lone cells above the first full row are a title. Where all cells are alone in one column, they only frame prose.
  const firstFull = rows.findIndex((row) => row.size > 1);
  const titles = rows.splice(
    0,
    firstFull < 0 && columnsOf(rows).length < 2 ? rows.length : titleCount(rows, firstFull),
  );
  for (const title of titles) yield `${[...title.values()].join("")}\n\n`;

  const columns = columnsOf(rows);
  for (const [index, row] of rows.entries()) {
    const cells = columns.map((column) => (row.get(column) ?? "").replaceAll("|", "\\|").replace(/\n+/g, "<br>"));
    const rule = index === 0 ? `|${" --- |".repeat(columns.length)}\n` : "";
    yield `| ${cells.join(" | ")} |\n${rule}${index === rows.length - 1 ? "\n" : ""}`;
  }
}

/** A lone cell in a later column is no title: it heads that column. */
function titleCount(rows: Row[], firstFull: number): number {
  const [firstColumn = 0] = columnsOf(rows);
  return firstFull < 0 ? 0 : rows.findIndex((row) => row.size > 1 || !row.has(firstColumn));
}

function columnsOf(rows: Row[]): number[] {
  return [...new Set(rows.flatMap((row) => [...row.keys()]))].sort((a, b) => a - b);
}
