const delimiters = ["\t", ";", ",", "|"];
const sampledLines = 200;
/** A comma outside a number, or many. With neither, they may all be those of 1,200 or 2,75, and text is safer. */
const partingComma = /(?<!\d),|,(?!\d{1,3}(?![\d.])|\d{3}\.)|(?:,\d+){3}/;

/** What parts the columns of a text, if it is a table: the character that most of its lines hold equally often. */
export function delimiterOf(text: string): string | undefined {
  const declared = /^sep=(.)\r?\n/.exec(text)?.[1];
  if (declared) return declared;
  const lines = text
    .slice(0, 64 * 1024)
    .replace(/"[^"]*"/g, "_")
    .split(/\r\n?|\n/)
    .filter((line) => line.trim())
    .slice(0, sampledLines);
  // The sort is stable, so a semicolon wins a tie with decimal commas.
  const [best] = delimiters
    .filter((delimiter) => delimiter !== "," || lines.some((line) => partingComma.test(line)))
    .map((delimiter) => ({ delimiter, rows: evenRows(lines, delimiter) }))
    .sort((a, b) => b.rows - a.rows);
  return best && best.rows >= Math.max(2, lines.length * 0.6) ? best.delimiter : undefined;
}

/** The most lines that have the same number of columns. */
function evenRows(lines: string[], delimiter: string): number {
  const rows = lines.map((line) => line.split(delimiter)).filter((cells) => looksLikeRow(cells, delimiter));
  return Math.max(0, ...[...Map.groupBy(rows, (cells) => cells.length).values()].map((alike) => alike.length));
}

/** Prose has a space after its commas. Code has tabs only before a line, and a semicolon or comma only after it. */
function looksLikeRow(cells: string[], delimiter: string): boolean {
  if (cells.filter((cell) => cell.trim()).length < 2) return false;
  if (delimiter === "\t") return true;
  const isMarkdownRow = delimiter === "|" && !cells[0]?.trim();
  return !isMarkdownRow && !cells.slice(1).every((cell) => cell === "" || cell.startsWith(" "));
}
