import { styleText } from "node:util";

type Style = "bold" | "dim" | "green" | "yellow" | "red";

/** Style is kept apart from text, so that all text can be made harmless in one place. */
export type Span = string | { style: Style; text: string };
export type Line = Span | Span[];
export type View = Line[];

export const bold = (text: string): Span => ({ style: "bold", text });
export const dim = (text: string): Span => ({ style: "dim", text });

const outcomeStyles: Record<string, Style> = {
  ok: "green",
  succeeded: "green",
  understood: "green",
  failed: "red",
  rejected: "red",
};

/** An outcome or a state, in its colour. */
export const outcome = (text: string): Span => ({ style: outcomeStyles[text] ?? "yellow", text });

/** Shows the characters that a terminal would obey, such as ESC in a caption, and leaves line breaks and tabs. */
export function neutralise(text: string): string {
  const show = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]/gu, show);
}

/** Colours only a terminal, and none under NO_COLOR. */
export function render(view: View, stream: NodeJS.WritableStream): string {
  const paint = (span: Span): string =>
    typeof span === "string" ? neutralise(span) : styleText(span.style, neutralise(span.text), { stream });
  return view.map((line) => `${[line].flat().map(paint).join("").trimEnd()}\n`).join("");
}

/** Aligns cells in columns. A cell stays on its own line whatever it holds. */
export function table(rows: Span[][], indent = ""): View {
  const oneLine = (cell: Span): string =>
    neutralise(typeof cell === "string" ? cell : cell.text).replace(/\s*[\n\t]\s*/g, " ");
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.slice(0, -1).entries()) {
      widths[column] = Math.max(widths[column] ?? 0, oneLine(cell).length);
    }
  }
  return rows.map((row) => [
    indent,
    ...row.map((cell, column) => {
      const text = column < row.length - 1 ? oneLine(cell).padEnd((widths[column] ?? 0) + 2) : oneLine(cell);
      return typeof cell === "string" ? text : { ...cell, text };
    }),
  ]);
}

/** Labels and their values, without those that have none. */
export function fields(values: Record<string, Span | undefined>, indent = ""): View {
  return table(
    Object.entries(values).flatMap(([label, value]) => (value ? [[dim(label), value]] : [])),
    indent,
  );
}
