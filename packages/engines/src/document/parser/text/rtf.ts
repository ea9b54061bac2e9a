import { TextDecoder } from "@exodus/bytes/encoding.js";
import { bomb, damaged } from "../faults.ts";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { characters, codePages, encodingOf, type Token, tokensOf } from "./rtf-tokens.ts";

/** What a group inherits, and what ends with it. */
interface Group {
  /** Where its text goes. */
  place: "body" | "marker" | "style" | "nowhere";
  font?: number;
  /** How many bytes follow each `\u`, for programs that know no Unicode. */
  standIns: number;
  style?: number;
  headingLevel?: number;
  depth?: number;
  isInTable?: boolean;
  isInNote?: "Note" | "Comment";
}

const maxDepth = 1000;
const unseen = /^(fonttbl|colortbl|info|pict|object|nonshppict|shprslt|sp|deleted|listtable|xe|tc|fldinst)$/;
/** `\*` marks a group that a reader may pass over. These hold text all the same. */
const wantedExtras = /^(footnote|annotation|shpinst|do|shppict)$/;

export async function parseRtf(input: Input, output: Output): Promise<void> {
  const reader = new Reader(output);
  for (const token of tokensOf(input.read().toString("latin1"))) reader.take(token);
  reader.end();
}

class Reader {
  readonly #output: Output;
  readonly #outer: Group[] = [];
  readonly #fontPages = new Map<number | undefined, number | undefined>();
  readonly #styleNames = new Map<number | undefined, string>();
  #group: Group = { place: "body", standIns: 1 };
  #codePage = 1252;
  /** Not yet decoded: a character may take several tokens. */
  #bytes = "";
  #bytesToSkip = 0;
  #marker = "";
  #isExtra = false;
  #hasOpenTable = false;
  /** The right edges of the cells of this row, and of the table's widest. A merged cell lies across several. */
  #edges = { row: [] as number[], table: [] as number[] };
  #cellCount = 0;

  constructor(output: Output) {
    this.#output = output;
  }

  take(token: Token): void {
    if (token.type === "bytes") {
      if (this.#group.place !== "nowhere") this.#bytes += token.bytes.slice(this.#bytesToSkip);
      this.#bytesToSkip = Math.max(0, this.#bytesToSkip - token.bytes.length);
      return;
    }
    this.#decode();
    this.#bytesToSkip = 0;
    if (token.type === "word") this.#obey(token.word, token.value);
    else if (token.type === "close") this.#leave();
    else if (this.#outer.push({ ...this.#group }) > maxDepth) throw bomb(`nests its groups more than ${maxDepth} deep`);
  }

  end(): void {
    this.#decode();
    if (this.#outer.length > 0) throw damaged();
  }

  #leave(): void {
    const { isInNote } = this.#group;
    this.#group = this.#outer.pop() ?? this.#group;
    if (isInNote && !this.#group.isInNote) this.#write(" ");
  }

  #decode(): void {
    if (!this.#bytes) return;
    const encoding = encodingOf(this.#fontPages.get(this.#group.font) ?? this.#codePage);
    this.#write(new TextDecoder(encoding).decode(Buffer.from(this.#bytes, "latin1")));
    this.#bytes = "";
  }

  #write(text: string): void {
    const { place, style } = this.#group;
    if (place === "marker") this.#marker += text;
    if (place === "style") this.#styleNames.set(style, text);
    if (place !== "body") return;
    this.#enterOrLeaveTable(this.#group.isInTable);
    this.#output.text(text, { aside: this.#group.isInNote });
  }

  #obey(word: string, value: number | undefined): void {
    const group = this.#group;
    const isPassedOver = (this.#isExtra && !wantedExtras.test(word)) || (unseen.test(word) && value !== 0);
    this.#isExtra = word === "*";
    if (word === "pict") this.#output.picture({ name: "", role: "figure" });
    if (word === "objemb")
      this.#output.lose("unreadContent", "The document holds embedded files or objects, which were not read.");
    if (isPassedOver) group.place = "nowhere";
    else if (word === "f") group.font = value;
    else if (word === "fcharset") this.#fontPages.set(group.font, codePages[value ?? 0]);
    else if (word === "ansicpg") this.#codePage = value ?? 1252;
    else if (group.place !== "nowhere") this.#format(word, value ?? 0);
  }

  #format(word: string, value: number): void {
    const group = this.#group;
    if (characters.has(word)) this.#write(characters.get(word) ?? "");
    else if (word === "u") {
      this.#write(String.fromCharCode(value));
      this.#bytesToSkip = group.standIns;
    } else if (word === "uc") group.standIns = value;
    else if (word === "stylesheet") group.place = "style";
    else if (word === "listtext" || word === "pntext") group.place = "marker";
    else if (word === "s") group.style = value;
    else if (word === "outlinelevel") group.headingLevel = (value + 1) % 10;
    else if (word === "ilvl") group.depth = value;
    else if (word === "trowd") this.#edges.row = [];
    else if (word === "cellx") this.#edges.row.push(value);
    else if (word === "footnote" || word === "annotation") {
      this.#write(" ");
      group.isInNote = word === "footnote" ? "Note" : "Comment";
    } else if (group.isInNote) this.#write(word === "par" ? " " : "");
    else if (word === "intbl") group.isInTable = true;
    else if (word === "pard") Object.assign(group, { style: 0, headingLevel: 0, depth: 0, isInTable: false });
    else if (group.place === "body") this.#break(word);
  }

  #break(word: string): void {
    if (!/^(par|sect|page|cell|nestcell|row)$/.test(word)) return;
    const { style, headingLevel, depth = 0, isInTable } = this.#group;
    const level = headingLevel || Number(/^heading (\d)/i.exec(this.#styleNames.get(style)?.trim() ?? "")?.[1]);
    const marker = this.#marker.trim();
    this.#marker = "";
    this.#enterOrLeaveTable(isInTable || word === "cell" || word === "row");
    if (level) this.#output.heading(level, marker);
    else if (marker) this.#output.item(depth, /\d|\w[.)]/.test(marker) ? marker : "-");
    if (word === "cell") this.#output.endCell({ columnSpan: this.#nextSpan() });
    else if (word === "row") this.#endRow();
    else this.#output.endParagraph({ isLast: true });
  }

  #nextSpan(): number {
    const { row, table } = this.#edges;
    const [left = Number.NEGATIVE_INFINITY, right = 0] = [row[this.#cellCount - 1], row[this.#cellCount++]];
    return row.length < table.length ? table.filter((edge) => edge > left && edge <= right).length || 1 : 1;
  }

  #endRow(): void {
    if (this.#edges.row.length > this.#edges.table.length) this.#edges.table = this.#edges.row.slice(0, 64);
    this.#cellCount = 0;
    this.#output.endRow();
  }

  /** RTF has no table, only paragraphs that say that they are in one. */
  #enterOrLeaveTable(isInTable = false): void {
    if (isInTable && !this.#hasOpenTable) this.#output.startTable();
    if (!isInTable && this.#hasOpenTable) this.#output.endTable();
    if (!isInTable) this.#edges.table = [];
    this.#hasOpenTable = isInTable;
  }
}
