import { type Colour, concealmentOf } from "../../writer/colour.ts";
import type { Marks, Picture } from "../../writer/model.ts";
import { symbolFontOf, symbolOf } from "./symbols.ts";

/** How some text is set. Looks are layered by spreading, so a key that is there and `undefined` resets its value. */
export interface Look extends Marks {
  /** Unset where it is not known, or is chosen to show against any ground. */
  ink?: Colour;
  /** Unset where it is not known, as over a picture. */
  ground?: Colour;
  /** From `symbolFontOf`. */
  symbolFont?: string;
  /** For a picture. */
  covers?: Picture["covers"];
}

export const hidden: Look = { concealment: "hidden" };
export const struck: Look = { isStruck: true };
export const inserted: Look = { isInserted: true };

/** Type of this size or less, in points, is there for no reader. */
export const maxUnseenPoints = 1;

/** A shift of the baseline by less than this, in points, only evens out a line. */
const minShiftPoints = 3;

export function positionOf(shift = 0, least = minShiftPoints): Marks["position"] {
  return Math.abs(shift) < least ? undefined : shift > 0 ? "raised" : "lowered";
}

/** The look's marks, if it has any. */
export function marksOf(look: Look): Marks | undefined {
  const { isStruck, isInserted, position, isCode, link, aside } = look;
  const byColour = concealmentOf(look.ink, look.ground);
  const concealment = byColour === "redacted" ? byColour : (look.concealment ?? byColour);
  const isMarked = isStruck || isInserted || position || isCode || link || aside || concealment;
  return isMarked ? { isStruck, isInserted, position, isCode, link, aside, concealment } : undefined;
}

/** Some text as its look shows it. */
export function shown(text: string, look: Look): { text: string; marks?: Marks } {
  const font = look.symbolFont;
  const symbols =
    font && text.replace(/[!-~\xa1-\xff\uf020-\uf0ff]/g, (code) => symbolOf(font, code.charCodeAt(0)) ?? code);
  return { text: symbols || text, marks: marksOf(look) };
}

/** A slide's run has a second font, for the characters of the private range. */
export function shownWithSymbols(text: string, look: Look, font: string | undefined): ReturnType<typeof shown>[] {
  const symbolFont = symbolFontOf(font);
  if (!symbolFont) return [shown(text, look)];
  return text.split(/([\uf020-\uf0ff]+)/).map((piece, at) => shown(piece, at % 2 ? { ...look, symbolFont } : look));
}

/** For a note or a comment, which has none of the look of the text that it stands in. */
export function asideLook(aside: Marks["aside"], { concealment }: Look = {}): Look {
  return { aside, concealment };
}

/** From `RRGGBB`, with or without `#` or an alpha before it. */
export function hexColour(hex = ""): Colour | undefined {
  return /^#?(?:[\da-f]{2})?[\da-f]{6}$/i.test(hex) ? Number.parseInt(hex.slice(-6), 16) : undefined;
}
