// A Word file of 1997 to 2003, as [MS-DOC] has it. Its text is one run of characters, which tables say the rest about.
import { Cursor } from "../compound/cursor.ts";
import { required, type Streams } from "../compound/streams.ts";
import { decryptStream, unlockOld } from "../encryption/rc4.ts";
import { lockedForGood, tooOld } from "../faults.ts";

/** By their places in the file's list of them. */
const tables = {
  styles: 1,
  footnoteMarks: 2,
  footnotes: 3,
  commentMarks: 4,
  comments: 5,
  sections: 6,
  margins: 11,
  runs: 12,
  paragraphs: 13,
  fonts: 15,
  settings: 31,
  pieces: 33,
  authors: 36,
  shapes: 40,
  marginShapes: 41,
  endnoteMarks: 46,
  endnotes: 47,
  drawings: 50,
  boxes: 56,
  marginBoxes: 58,
  listDefinitions: 73,
  lists: 74,
};
export type TableName = keyof typeof tables;

/** In the order of the text. The fourth is never used. */
const stories = ["body", "footnotes", "margins", "", "comments", "endnotes", "boxes", "marginBoxes"] as const;
export type StoryName = Exclude<(typeof stories)[number], "">;

/** From a place up to another, with what a table says of it. */
export interface Stretch {
  start: number;
  end: number;
  data: Buffer;
}

const flags = { isEncrypted: 0x100, usesSecondTable: 0x200, isObfuscated: 0x8000 };
const [firstVersion, clearBytes, blockBytes] = [0xc0, 68, 512];

export class WordFile {
  readonly main: Buffer;
  /** Pictures, controls, and properties that are too long for their page. */
  readonly data: Buffer;
  readonly #tables: Buffer;

  constructor(streams: Streams, password: string | undefined) {
    const main = required(streams.get("worddocument"));
    if (main.readUInt16LE(2) < firstVersion) throw tooOld("Word 95");
    const has = (flag: number): boolean => (main.readUInt16LE(10) & flag) !== 0;
    if (has(flags.isEncrypted) && has(flags.isObfuscated)) throw lockedForGood();
    const table = required(streams.get(has(flags.usesSecondTable) ? "1table" : "0table"));
    const decrypt = has(flags.isEncrypted) && unlockOld(table, password);
    const opened = (stream: Buffer): Buffer => (decrypt ? decryptStream(stream, blockBytes, decrypt) : stream);
    [this.main, this.#tables, this.data] = [opened(main), opened(table), opened(streams.get("data") ?? Buffer.of())];
    main.copy(this.main, 0, 0, clearBytes);
  }

  /** With `isOpenEnded`, all that follows it too. */
  table(name: TableName, { isOpenEnded = false } = {}): Buffer {
    const entry = new Cursor(this.main, 154 + 8 * tables[name]);
    const [start, bytes] = [entry.uint(4), entry.uint(4)];
    if (bytes === 0) return Buffer.of();
    return isOpenEnded ? this.#tables.subarray(start) : new Cursor(this.#tables, start).bytes(bytes);
  }

  stretches(name: TableName, dataBytes = 0): Stretch[] {
    return stretchesIn(this.table(name), dataBytes);
  }

  story(name: StoryName): { start: number; end: number } {
    const lengths = stories.slice(0, stories.indexOf(name) + 1).map((_, at) => this.main.readUInt32LE(76 + 4 * at));
    const end = lengths.reduce((sum, length) => sum + length);
    return { start: end - (lengths.at(-1) ?? 0), end };
  }

  /** The notes, margins or boxes in a story. */
  partsOf(name: Exclude<StoryName, "body">): Stretch[] {
    const { start, end } = this.story(name);
    return this.stretches(name, name === "boxes" || name === "marginBoxes" ? 22 : 0).map((part) => ({
      ...part,
      start: start + part.start,
      end: Math.min(start + part.end, end),
    }));
  }
}

/** Most tables are a list of places, followed by some data for each but the last. */
export function stretchesIn(table: Buffer, dataBytes: number, count = (table.length - 4) / (4 + dataBytes)): Stretch[] {
  const data = new Cursor(table, 4 * (Math.floor(count) + 1));
  return Array.from({ length: count }, (_, at) => ({
    start: table.readUInt32LE(4 * at),
    end: table.readUInt32LE(4 * at + 4),
    data: data.bytes(dataBytes),
  }));
}

/** The one that a place lies in. */
export function stretchAt<Item extends Stretch>(sorted: readonly Item[], place: number): Item | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as Item).end <= place) low = middle + 1;
    else high = middle;
  }
  const found = sorted[low];
  return found && found.start <= place ? found : undefined;
}
