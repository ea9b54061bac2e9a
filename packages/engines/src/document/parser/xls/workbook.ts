import { black, type Colour, white } from "../../../writer/colour.ts";
import { type CellStyle, type CellValue, cellStyleOf, usualColour } from "../cells.ts";
import { Chunk } from "../compound/chunks.ts";
import { colourAt } from "../compound/cursor.ts";
import { required } from "../compound/streams.ts";
import { tooOld } from "../faults.ts";
import { type Look, maxUnseenPoints } from "../look.ts";
import { symbolFontOf } from "../symbols.ts";
import { recordsFrom, types, type XlsRecord } from "./records.ts";
import { type RichText, Strings } from "./strings.ts";

const excel97 = 0x600;
const automaticInk = 0x7fff;
const macroModule = 6;

/** What a workbook says before its sheets. */
export class Workbook {
  readonly stream: Buffer;
  readonly #records: Map<number, XlsRecord[]>;
  /** Set before Excel 97. */
  readonly #codePage?: number;
  readonly #formats: Map<number, string>;
  readonly #styles = new Map<number, CellStyle>();
  readonly #strings: RichText[] = [];
  #moreStrings?: Strings;

  constructor(stream: Buffer) {
    this.stream = stream;
    const records: XlsRecord[] = [];
    for (const record of recordsFrom(stream, 0)) {
      if (record.type === types.end) break;
      records.push(record);
    }
    this.#records = Map.groupBy(records, ({ type }) => type);
    const version = this.#number(types.start);
    if (version === undefined) throw tooOld("Excel 4");
    if (version !== excel97) this.#codePage = this.#number(types.codePage) || 1252;
    this.#formats = new Map(
      this.#all(types.format).map((format) => [
        format.data.readUInt16LE(0),
        this.textIn(format, 2, this.#codePage ? 1 : 2),
      ]),
    );
  }

  get isOld(): boolean {
    return this.#codePage !== undefined;
  }

  get sheets(): { name: string; start: number; isHidden: boolean }[] {
    return this.#all(types.sheet)
      .filter(({ data }) => data[5] !== macroModule)
      .map((sheet) => ({
        name: this.textIn(sheet, 6, 1),
        start: sheet.data.readUInt32LE(0),
        isHidden: (sheet.data.readUInt8(4) & 3) !== 0,
      }));
  }

  /** What its drawings share. */
  get drawings(): Chunk {
    return new Chunk(Buffer.concat(this.#all(types.drawings).flatMap(({ pieces }) => pieces)));
  }

  textIn(record: Pick<XlsRecord, "data" | "pieces">, at: number, countBytes: 1 | 2 = 2): string {
    return new Strings(record, at, this.#codePage).next(countBytes).text;
  }

  /** They are read only as far as they are needed. */
  sharedText(number: number): CellValue {
    this.#moreStrings ??= new Strings(required(this.#all(types.strings)[0]), 8);
    while (this.#strings.length <= number) this.#strings.push(this.#moreStrings.next());
    const { text, runs } = required(this.#strings[number]);
    if (runs.length === 0) return text;
    return [[0, undefined] as const, ...runs].map(([start, font], at) => ({
      text: text.slice(start, runs[at]?.[0]),
      look: font === undefined ? undefined : this.#lookOf(font),
    }));
  }

  style(number: number): CellStyle {
    const known = this.#styles.get(number);
    if (known) return known;
    const data = this.#all(types.style)[number]?.data ?? Buffer.alloc(20);
    const [pattern, colour] = this.isOld
      ? [data.readUInt8(10) & 63, data.readUInt8(8) & 127]
      : [data.readUInt8(17) >> 2, data.readUInt8(18) & 127];
    const ground = pattern === 0 ? white : pattern === 1 ? this.#colourOf(colour) : undefined;
    const [look, id] = [{ ...this.#lookOf(data.readUInt16LE(0)), ground }, data.readUInt16LE(2)];
    const style = cellStyleOf(look, { id, code: this.#formats.get(id) }, this.#number(types.dateSystem) === 1);
    this.#styles.set(number, style);
    return style;
  }

  /** No font has the number 4. */
  #lookOf(number: number): Look {
    const font = this.#all(types.font)[number < 4 ? number : number - 1];
    if (!font) return {};
    const [twips = 0, flags = 0, ink = 0, , position = 0] = [0, 2, 4, 6, 8].map((at) => font.data.readUInt16LE(at));
    return {
      isStruck: (flags & 8) !== 0,
      position: ([undefined, "raised", "lowered"] as const)[position],
      concealment: twips <= 20 * maxUnseenPoints ? "hidden" : undefined,
      ink: ink === automaticInk ? black : this.#colourOf(ink),
      symbolFont: symbolFontOf(this.textIn(font, 14, 1)),
    };
  }

  /** A workbook's own palette starts at the number 8. */
  #colourOf(number: number): Colour | undefined {
    const own = number >= 8 ? this.#all(types.palette)[0]?.data.subarray(2 + 4 * (number - 8)) : undefined;
    return own?.length ? colourAt(own) : usualColour(number);
  }

  #all(type: number): XlsRecord[] {
    return this.#records.get(type) ?? [];
  }

  #number(type: number): number | undefined {
    return this.#all(type)[0]?.data.readUInt16LE(0);
  }
}
