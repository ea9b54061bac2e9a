import { decoderFor } from "../code-pages.ts";
import { Cursor } from "../compound/cursor.ts";
import { required } from "../compound/streams.ts";
import { type Stretch, stretchAt, stretchesIn, type WordFile } from "./file.ts";
import { changed, type Properties } from "./properties.ts";
import type { Styles } from "./styles.ts";

export interface Run {
  text: string;
  /** Its place in the text. */
  start: number;
  /** To the properties that its paragraph gives it. */
  changes: Buffer[];
}

export interface Paragraph {
  /** The last is the character that ends it. */
  runs: Run[];
  properties: Properties;
}

interface Piece extends Stretch {
  /** Where it lies in the file. */
  offset: number;
  charBytes: number;
  /** A quick save adds these, and leaves the file's pages as they were. */
  changes: Buffer;
}

export const cellEnd = "\x07";
const paragraphEnd = new RegExp(`([\\r${cellEnd}]|\\f$)`);
const pageBytes = 512;
const isNarrow = 2 ** 30;
/** A piece has room for one change of one byte, by a short code. */
const shortCodes: Record<number, number> = {
  24: 0x2416,
  25: 0x2417,
  65: 0x0800,
  66: 0x0801,
  87: 0x0837,
  92: 0x083c,
  104: 0x2a48,
};

/** The text of all stories, which lies in the file in pieces. */
export class Text {
  readonly #file: WordFile;
  readonly #styles: Styles;
  readonly #pieces: Piece[];
  readonly #runAt: (offset: number) => Stretch | undefined;
  readonly #paragraphAt: (offset: number) => Stretch | undefined;

  constructor(file: WordFile, styles: Styles) {
    this.#file = file;
    this.#styles = styles;
    this.#pieces = piecesIn(file.table("pieces"));
    this.#runAt = lookUp(file, "runs", 1, (entry) => entry.counted(1));
    this.#paragraphAt = lookUp(file, "paragraphs", 13, (entry) => {
      const words = entry.uint(1);
      return entry.bytes(words ? 2 * words - 1 : 2 * entry.uint(1));
    });
  }

  *paragraphs({ start, end }: { start: number; end: number }): Generator<Paragraph> {
    let runs: Run[] = [];
    for (let at = start; at < end; ) {
      const piece = required(stretchAt(this.#pieces, at));
      const offset = piece.offset + (at - piece.start) * piece.charBytes;
      const [run, paragraph] = [this.#runAt(offset), this.#paragraphAt(offset)];
      const charsTo = (stretch?: Stretch): number => Math.ceil(((stretch?.end ?? Infinity) - offset) / piece.charBytes);
      const length = Math.min(end - at, piece.end - at, charsTo(run), charsTo(paragraph));
      const bytes = new Cursor(this.#file.main, offset).bytes(length * piece.charBytes);
      const whole = piece.charBytes === 1 ? decoderFor(1252).decode(bytes) : bytes.toString("utf16le");
      const changes = [run?.data ?? Buffer.of(), piece.changes];
      // A page's break ends a paragraph only where it is a section's too.
      for (const text of whole.split(paragraphEnd).filter(Boolean)) {
        runs.push({ text, start: at, changes });
        at += text.length;
        if (text !== "\r" && text !== cellEnd && !(text === "\f" && length === charsTo(paragraph))) continue;
        yield { runs, properties: changed(this.#propertiesOf(paragraph?.data), piece.changes) };
        runs = [];
      }
    }
    if (runs.length > 0) yield { runs, properties: {} };
  }

  #propertiesOf(entry: Buffer | undefined): Properties {
    const properties = changed(this.#styles.ofParagraph(entry?.length ? entry.readUInt16LE() : 0), entry?.subarray(2));
    const place = properties.longProperties?.readUInt32LE();
    return place === undefined ? properties : changed(properties, new Cursor(this.#file.data, place).counted(2));
  }
}

function piecesIn(table: Buffer): Piece[] {
  const cursor = new Cursor(table);
  const lists: Buffer[] = [];
  while (cursor.uint(1) === 1) lists.push(cursor.counted(2));
  return stretchesIn(cursor.counted(4), 8).map((piece) => {
    const [place, change] = [piece.data.readUInt32LE(2), piece.data.readUInt16LE(6)];
    const code = shortCodes[(change >> 1) & 127];
    const changes = change & 1 ? lists[change >> 1] : code ? Buffer.of(code & 255, code >> 8, change >> 8) : undefined;
    const charBytes = place & isNarrow ? 1 : 2;
    return {
      ...piece,
      offset: charBytes === 1 ? (place - isNarrow) / 2 : place,
      charBytes,
      changes: changes ?? Buffer.of(),
    };
  });
}

/** The properties of runs and of paragraphs lie in pages, by the places in the file that they are true of. */
function lookUp(
  file: WordFile,
  name: "runs" | "paragraphs",
  entryBytes: number,
  read: (entry: Cursor) => Buffer,
): (offset: number) => Stretch | undefined {
  const pages = file.stretches(name, 4);
  let open: Stretch[] = [];
  return (offset) => {
    const known = stretchAt(open, offset);
    const number = known ? undefined : stretchAt(pages, offset)?.data.readUInt32LE();
    if (number === undefined) return known;
    const page = new Cursor(file.main, (number & 0x3fffff) * pageBytes).bytes(pageBytes);
    open = stretchesIn(page, entryBytes, page.readUInt8(pageBytes - 1)).map(({ start, end, data: [place] }) => ({
      start,
      end,
      data: place ? read(new Cursor(page, 2 * place)) : Buffer.of(),
    }));
    return stretchAt(open, offset);
  };
}
