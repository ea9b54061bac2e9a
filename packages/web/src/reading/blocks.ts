/** What of Markdown the page lays out. All else, links and HTML too, shows as it is written. */
export type Block =
  | { type: "paragraph" | "code"; text: string }
  | { type: "heading"; level: number; text: string }
  | { type: "table"; head: string[]; rows: string[][] };

const isRow = (line = ""): boolean => line.startsWith("|");
const isRule = (line = ""): boolean => /^\|[ :|-]+$/.test(line) && line.includes("-");

export function blocksOf(markdown: string): Block[] {
  const lines = markdown.split(/\r?\n/);
  const blocks: Block[] = [];
  let at = 0;

  function takeWhile(holds: (line: string) => boolean): string[] {
    const from = at;
    while (at < lines.length && holds(lines[at] ?? "")) at += 1;
    return lines.slice(from, at);
  }

  while (at < lines.length) {
    const line = lines[at++] ?? "";
    const [, hashes, title = ""] = /^(#{1,6}) (.+)/s.exec(line) ?? [];
    const [, fence] = /^(`{3,})\w*$/.exec(line) ?? [];
    if (hashes) {
      blocks.push({ type: "heading", level: hashes.length, text: title });
    } else if (fence) {
      blocks.push({ type: "code", text: takeWhile((next) => next !== fence).join("\n") });
      at += 1;
    } else if (isRow(line) && isRule(lines[at])) {
      at += 1;
      blocks.push({ type: "table", head: cellsOf(line), rows: takeWhile(isRow).map(cellsOf) });
    } else if (line.trim()) {
      blocks.push({ type: "paragraph", text: [line, ...takeWhile((next) => next.trim() !== "")].join("\n") });
    }
  }
  return blocks;
}

function cellsOf(row: string): string[] {
  const cells = row
    .trimEnd()
    .split(/(?<!\\)\|/)
    .slice(1);
  if (cells.at(-1) === "") cells.pop();
  return cells.map((cell) => cell.trim().replaceAll("\\|", "|").replaceAll("<br>", "\n"));
}
