import { escapeCell, escapeLineStarts } from "./escape.ts";
import type { Picture, PlacedPicture } from "./model.ts";

/** A cell's Markdown, with its pictures in their places. */
export type Line = (string | Picture)[];

/** Finished but for its frame, which depends on whether it ends up in a cell. */
export type Block = { quoteDepth: number } & (
  | { type: "paragraph" | "verbatim"; markdown: string }
  | { type: "heading"; markdown: string; level: number; marker: string }
  | { type: "item"; markdown: string; depth: number; marker: string }
  | { type: "row"; cells: Line[]; isFirst: boolean; isLast: boolean }
  | { type: "picture"; picture: Picture }
);

/** A block's own lines, each with its end. */
export function framed(block: Exclude<Block, { type: "picture" }>): Line {
  const lines = (markdown: string): string => `${quoted(markdown, block.quoteDepth)}\n`;
  if (block.type === "row") {
    const rule = block.isFirst ? lines(`|${" --- |".repeat(block.cells.length)}`) : "";
    return [quoted("| ", block.quoteDepth), ...joinLines(block.cells, " | "), ` |\n${rule}`];
  }
  if (block.type === "heading") return [lines(`${"#".repeat(block.level)} ${withMarker(block)}`)];
  if (block.type === "verbatim") return [lines(block.markdown)];
  const markdown = escapeLineStarts(block.markdown);
  return [lines(block.type === "item" ? `${"   ".repeat(block.depth)}${block.marker} ${markdown}` : markdown)];
}

export function quoted(markdown: string, depth: number): string {
  if (depth === 0) return markdown;
  const signs = "> ".repeat(depth);
  return markdown
    .split("\n")
    .map((line) => (line ? signs + line : signs.trimEnd()))
    .join("\n");
}

/**
 * A cell's blocks on one line. Markdown has no table in a table, so an inner one keeps only its bars. A quotation
 * deeper than the table's own gets quotation marks, since "> 50" in a cell would read as more than 50.
 */
export function inCell(blocks: readonly Block[], tableQuoteDepth: number): Line {
  const texts = blocks.filter(({ type }) => type !== "picture");
  let at = -1;
  return blocks.flatMap((block): Line => {
    // A picture may give no text, so it brings its own separator.
    if (block.type === "picture") return [block.picture];
    at++;
    const marks = (mark: string, neighbour: Block | undefined): string =>
      mark.repeat(Math.max(block.quoteDepth - (neighbour?.quoteDepth ?? tableQuoteDepth), 0));
    const [start, end] = [(at > 0 ? "<br>" : "") + marks("“", texts[at - 1]), marks("”", texts[at + 1])];
    if (block.type === "row") return [start, ...joinLines(block.cells, " \\| "), end];
    const indent = block.type === "item" ? "   ".repeat(block.depth) : "";
    return [start + escapeCell(indent + ("marker" in block ? withMarker(block) : block.markdown)) + end];
  });
}

/** What was read in a picture, in the form that fits its place. */
export function pictureText(markdown: string, { isInCell, quoteDepth = 0 }: PlacedPicture): string {
  return markdown && (isInCell ? ` ${escapeCell(markdown)} ` : `${quoted(markdown, quoteDepth)}\n\n`);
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
