import { type Colour, channelsOf } from "../../../writer/colour.ts";
import { symbolFontOf } from "../symbols.ts";
import { colourOf } from "./paths.ts";
import type { Pdf } from "./pdfium.ts";
import { texSignsOf } from "./tex-fonts.ts";

export interface Font {
  /** Without the tag of a subset. One whose glyphs are drawn in the file itself has none. */
  name: string;
  isBold: boolean;
  isEmbedded: boolean;
  /** Which font of signs it is, if it is one. */
  symbols?: string;
  /** What its codes stand for, where the file does not say. */
  known?: Map<number, string>;
}

/** What the characters of one text object share. */
export interface Style {
  object: number;
  font: Font;
  size: number;
  /** In whole degrees clockwise, with its cosine and sine. */
  angle: number;
  cos: number;
  sin: number;
  baseline: number;
  /** Where its first glyph is set down, along the line. */
  start: number;
  /** None where it paints nothing. */
  ink?: Colour;
  isRed: boolean;
  /** Too small for a reader to see. */
  isTiny: boolean;
}

const renderModes = { stroke: 1, fillAndStroke: 2, invisible: 3, clip: 7 };
/** In degrees. A scanner's text follows the skew of its page. */
const maxSkew = 5;

/** Reads the styles of one page. */
export class Styles {
  readonly #pdf: Pdf;
  readonly #text: number;
  readonly #fonts = new Map<number, Font>();

  constructor(pdf: Pdf, text: number) {
    this.#pdf = pdf;
    this.#text = text;
  }

  /** Of the object that the character at `index` is in. */
  of(object: number, index: number): Style {
    const pdf = this.#pdf;
    const { calls, scratch } = pdf;
    const font = this.#fontOf(object);
    const fontSize = calls.FPDFText_GetFontSize(this.#text, index);
    calls.FPDFText_GetMatrix(this.#text, index, scratch);
    const [a, b] = [pdf.float(0) * fontSize, pdf.float(1) * fontSize];
    const angle = b === 0 && a > 0 ? 0 : angleOf(a, b);
    const cos = angle === 0 ? 1 : Number(Math.cos((angle * Math.PI) / 180).toFixed(9));
    const sin = angle === 0 ? 0 : Number(Math.sin((angle * Math.PI) / 180).toFixed(9));
    const start = pdf.float(4) * cos - pdf.float(5) * sin;
    // Its height across the line, which a slant does not add to.
    let size = Math.abs(fontSize * (pdf.float(3) * cos + pdf.float(2) * sin));
    // A font of drawn glyphs may have any scale of its own, so that its size says nothing.
    if (size < 2 && font.name === "") size = 10;
    calls.FPDFText_GetCharOrigin(this.#text, index, scratch, scratch + 8);
    const baseline = -pdf.double(1) * cos - pdf.double(0) * sin;

    const mode = calls.FPDFTextObj_GetTextRenderMode(object);
    const isOutlined = mode === renderModes.stroke || mode === renderModes.fillAndStroke;
    const { colour, opacity } = colourOf(pdf, object, isOutlined ? "Stroke" : "Fill");
    const ink = mode === renderModes.invisible || mode === renderModes.clip || opacity < 0.03 ? undefined : colour;
    return {
      object,
      font,
      size: Math.max(size, 0.1),
      angle,
      cos,
      sin,
      baseline,
      start,
      ink,
      isRed: colour !== 0 && isRed(colour),
      isTiny: size < 1.05,
    };
  }

  #fontOf(object: number): Font {
    const pdf = this.#pdf;
    const handle = pdf.calls.FPDFTextObj_GetFont(object);
    let font = this.#fonts.get(handle);
    if (!font) {
      const name = pdf
        .string((...room) => pdf.calls.FPDFFont_GetBaseFontName(handle, ...room), "utf8")
        .replace(/^[A-Z]{6}\+/, "");
      font = {
        name,
        isBold: /bold|black|heavy|demi|-bd|bx\d/i.test(name),
        isEmbedded: pdf.calls.FPDFFont_GetIsEmbedded(handle) === 1,
        symbols: symbolFontOf(name),
        known: texSignsOf(name),
      };
      this.#fonts.set(handle, font);
    }
    return font;
  }
}

function angleOf(a: number, b: number): number {
  const degrees = (Math.atan2(-b, a) * 180) / Math.PI;
  const square = Math.round(degrees / 90) * 90;
  return ((Math.abs(degrees - square) < maxSkew ? square : Math.round(degrees)) + 360) % 360;
}

function isRed(colour: Colour): boolean {
  const [red, green, blue] = channelsOf(colour);
  return red >= 150 && green < 0.3 * red && blue < 0.3 * red;
}
