import { decoderFor } from "../code-pages.ts";
import { Cursor } from "../compound/cursor.ts";
import { damaged } from "../faults.ts";
import type { XlsRecord } from "./records.ts";

export interface RichText {
  text: string;
  /** Where another font starts, and its number. */
  runs: [start: number, font: number][];
}

const flags = { isWide: 1, hasReading: 4, hasRuns: 8 };

/** Reads the texts in a record. Where one goes on in the next piece, it says again how wide its characters are. */
export class Strings extends Cursor {
  readonly #ends: number[];
  readonly #codePage?: number;
  #piece = 0;

  /** Before Excel 97, text was in a `codePage`. */
  constructor({ pieces, data }: Pick<XlsRecord, "data" | "pieces">, at: number, codePage?: number) {
    super(pieces.length > 1 ? Buffer.concat(pieces) : data, at);
    let end = 0;
    this.#ends = pieces.map(({ length }) => (end += length));
    this.#codePage = codePage;
  }

  next(countBytes: 1 | 2 = 2): RichText {
    const length = this.uint(countBytes);
    if (this.#codePage) return { text: decoderFor(this.#codePage).decode(this.bytes(length)), runs: [] };
    const own = length > 0 || this.left > 0 ? this.uint(1) : 0;
    const [runCount, readingBytes] = [
      own & flags.hasRuns ? this.uint(2) : 0,
      own & flags.hasReading ? this.uint(4) : 0,
    ];
    const text = this.characters(length, own);
    const runs = this.many(runCount, (): [number, number] => [this.uint(2), this.uint(2)]);
    this.at += readingBytes;
    return { text, runs };
  }

  characters(length: number, firstFlags = this.uint(1)): string {
    let text = "";
    for (let own = firstFlags; ; own = this.uint(1)) {
      while ((this.#ends[this.#piece] ?? Infinity) < this.at) this.#piece++;
      const [charBytes, room] = [1 + (own & flags.isWide), (this.#ends[this.#piece] ?? 0) - this.at];
      const bytes = this.bytes(Math.min((length - text.length) * charBytes, room));
      text += bytes.toString(charBytes === 1 ? "latin1" : "utf16le");
      if (text.length === length) return text;
      if (this.left === 0) throw damaged();
    }
  }
}
