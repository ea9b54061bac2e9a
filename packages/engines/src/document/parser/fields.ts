// Word's fields, which DOCX, DOC and RTF share. Most have a stored result, and nothing else of them counts.
import type { Inline } from "../../writer/model.ts";
import { type Look, shown } from "./look.ts";
import type { Output } from "./output.ts";
import { symbolFontOf } from "./symbols.ts";

/** A field's parts are marked off in the text, and may lie in different paragraphs. */
export interface Field {
  instruction: string;
  link?: string;
  hasResult?: boolean;
}

/** Footnotes, endnotes and comments are numbered apart, and all become Markdown's footnotes. */
export const noteLabels = new Map(Object.entries({ footnote: "", endnote: "end", comment: "comment" }));

/** Where a `HYPERLINK` leads, unless that is only a place in the document. */
export function linkIn(instruction: string): string | undefined {
  if (!/^\s*HYPERLINK\s/i.test(instruction)) return undefined;
  const [, quoted, address = quoted] =
    /^\s*\w+\s+(?:\\[lot]\s+"[^"]*"\s*|\\[hmn]\s+)*(?:"([^"]*)"|([^\s"\\]+))?/.exec(instruction) ?? [];
  return withAnchor(address?.replaceAll("\\\\", "\\"), /\\l\s+"([^"]*)"/.exec(instruction)?.[1]);
}

export function withAnchor(address: string | undefined, anchor: string | undefined): string | undefined {
  return address && anchor ? `${address}#${anchor}` : address;
}

/** What a field shows that has no stored result. */
export function drawnBy(instruction: string, look: Look, output: Output): Inline[] {
  if (/^\s*EQ\s/i.test(instruction)) output.lose("unreadContent", "An equation in an old form was not read.");
  const code = Number(/^\s*SYMBOL\s+(\w+)/i.exec(instruction)?.[1]);
  return Number.isInteger(code) ? [symbolIn(/\\f\s+"([^"]*)"/.exec(instruction)?.[1], code, look, output)] : [];
}

/** A character that is given by its code in a font. */
export function symbolIn(font: string | undefined, code: number, look: Look, output: Output): Inline {
  const symbolFont = font ? symbolFontOf(font) : look.symbolFont;
  const isKnown = code >= 0 && code <= 0x10ffff && (symbolFont || code < 0xf000 || code > 0xf0ff);
  if (!isKnown) output.lose("unreadText", "A symbol's font does not say which it is, and it stands as \ufffd.");
  return shown(isKnown ? String.fromCodePoint(code) : "\ufffd", { ...look, symbolFont });
}
