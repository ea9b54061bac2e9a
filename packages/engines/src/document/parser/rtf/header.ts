import type { Colour } from "../../../writer/colour.ts";
import { codePageOf, decoderFor } from "../code-pages.ts";
import { symbolFontOf } from "../symbols.ts";

const channelShifts = new Map(Object.entries({ red: 16, green: 8, blue: 0 }));

interface Font {
  name: string;
  codePage?: number;
  symbolFont?: string;
}

/** The fonts, colours and styles that a document's text refers to by number. */
export class Header {
  codePage = 1252;
  defaultFont?: number;
  /** The first is unset, and stands for "automatic". */
  readonly colours: (Colour | undefined)[] = [];
  readonly #fonts = new Map<number | undefined, Font>();
  readonly #styleNames = new Map<number | undefined, string>();
  #font: Font = { name: "" };
  #colour?: Colour;

  fontWord(word: string, value: number | undefined): void {
    if (word === "f") {
      this.#font = { name: "" };
      this.#fonts.set(value, this.#font);
    } else if (word === "fcharset") this.#font.codePage = codePageOf(value);
    else if (word === "cpg") this.#font.codePage = value;
  }

  fontText(text: string): void {
    this.#font.name = (this.#font.name + text).slice(0, 100);
    this.#font.symbolFont = symbolFontOf(this.#font.name.replace(/;.*/, ""));
  }

  colourWord(word: string, value = 0): void {
    const shift = channelShifts.get(word);
    if (shift !== undefined) this.#colour = (this.#colour ?? 0) | ((value & 255) << shift);
  }

  colourText(text: string): void {
    for (const _ of text.matchAll(/;/g)) {
      this.colours.push(this.#colour);
      this.#colour = undefined;
    }
  }

  nameStyle(style: number | undefined, name: string): void {
    this.#styleNames.set(style, name);
  }

  headingLevelOf(style: number | undefined): number {
    return Number(/^\s*heading (\d)/i.exec(this.#styleNames.get(style) ?? "")?.[1] ?? 0);
  }

  symbolFontOf(font = this.defaultFont): string | undefined {
    return this.#fonts.get(font)?.symbolFont;
  }

  /** A symbol font's bytes are its codes. */
  decode(bytes: string, font = this.defaultFont): string {
    if (this.symbolFontOf(font) || !/[\x80-\xff]/.test(bytes)) return bytes;
    return decoderFor(this.#fonts.get(font)?.codePage ?? this.codePage).decode(Buffer.from(bytes, "latin1"));
  }
}
