import { TextDecoder } from "@exodus/bytes/encoding.js";
import type { Colour } from "../../../writer/colour.ts";
import { symbolFontOf } from "../symbols.ts";

/** Windows' code pages, by the number that a font's `\fcharset` has for them. */
const codePages: Record<number, number> = {
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};
const namedPages: Record<number, string> = {
  866: "ibm866",
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  10000: "macintosh",
  65001: "utf-8",
};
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
  readonly #decoders = new Map<number, InstanceType<typeof TextDecoder>>();
  #font: Font = { name: "" };
  #colour?: Colour;

  fontWord(word: string, value: number | undefined): void {
    if (word === "f") {
      this.#font = { name: "" };
      this.#fonts.set(value, this.#font);
    } else if (word === "fcharset") this.#font.codePage = codePages[value ?? 0];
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
    const page = this.#fonts.get(font)?.codePage ?? this.codePage;
    const isWindows = page === 874 || (page >= 1250 && page <= 1258);
    const decoder =
      this.#decoders.get(page) ?? new TextDecoder(namedPages[page] ?? `windows-${isWindows ? page : 1252}`);
    this.#decoders.set(page, decoder);
    return decoder.decode(Buffer.from(bytes, "latin1"));
  }
}
