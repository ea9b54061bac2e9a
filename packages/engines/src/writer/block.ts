import { escapeCell, escapeLineStarts } from "./escape.ts";
import type { Picture } from "./model.ts";

/** A cell's Markdown, with its pictures in their places. */
export type Line = (string | Picture)[];

/** Finished but for its frame, which depends on whether it ends up in a cell. */
export type Block =
  | { type: "paragraph" | "verbatim"; markdown: string }
  | { type: "heading"; markdown: string; level: number; marker: string }
  | { type: "item"; markdown: string; depth: number; marker: string }
  | { type: "row"; cells: Line[]; isFirst: boolean; isLast: boolean }
  | { type: "picture"; picture: Picture };

/** A block by itself, with the line ends that follow it. */
export function framed(block: Exclude<Block, { type: "picture" }>): Line {
  if (block.type === "row") {
    const rule = block.isFirst ? `|${" --- |".repeat(block.cells.length)}\n` : "";
    return ["| ", ...joinLines(block.cells, " | "), ` |\n${rule}${block.isLast ? "\n" : ""}`];
  }
  if (block.type === "heading") return [`${"#".repeat(block.level)} ${withMarker(block)}\n\n`];
  if (block.type === "verbatim") return [`${block.markdown}\n\n`];
  const markdown = escapeLineStarts(block.markdown);
  return [block.type === "item" ? `${"   ".repeat(block.depth)}${block.marker} ${markdown}\n` : `${markdown}\n\n`];
}

/** A cell's blocks on one line. Markdown has no table in a table, so an inner one keeps only its bars. */
export function inCell(blocks: readonly Block[]): Line {
  const lines = blocks.map((block): Line => {
    if (block.type === "picture") return [block.picture];
    if (block.type === "row") return joinLines(block.cells, " \\| ");
    const indent = block.type === "item" ? "   ".repeat(block.depth) : "";
    return [escapeCell(indent + ("marker" in block ? withMarker(block) : block.markdown))];
  });
  // A picture may give no text, so it brings its own separator.
  const firstText = blocks.findIndex(({ type }) => type !== "picture");
  return lines.flatMap((line, index) =>
    index > firstText && blocks[index]?.type !== "picture" ? ["<br>", ...line] : line,
  );
}

/** What was read in a picture, in the form that fits its place. */
export function pictureText(markdown: string, { isInCell }: { isInCell: boolean }): string {
  return markdown && (isInCell ? ` ${escapeCell(markdown)} ` : `${markdown}\n\n`);
}

function withMarker({ marker, markdown }: { marker: string; markdown: string }): string {
  return marker ? `${marker} ${markdown}` : markdown;
}

function joinLines(lines: Line[], separator: string): Line {
  const joined: Line = [];
  for (const [index, line] of lines.entries()) {
    if (index > 0) joined.push(separator);
    for (const piece of line) joined.push(piece);
  }
  return joined;
}
