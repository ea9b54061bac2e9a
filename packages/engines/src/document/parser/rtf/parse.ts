import { crc32 } from "node:zlib";
import type { Inline } from "../../../writer/model.ts";
import type { Format } from "../format.ts";
import type { Input } from "../input.ts";
import { type Look, shown } from "../look.ts";
import { bitmapFileOf } from "../metafile/bitmap.ts";
import { bulletMarker } from "../numbering.ts";
import type { Output } from "../output.ts";
import { type FoundPicture, writePicture } from "../pictures.ts";
import { destinations } from "./destinations.ts";
import { layoutChangeBy, lookOf, typeChangeBy } from "./format.ts";
import { type Destination, type Group, readGroups } from "./groups.ts";
import { Header } from "./header.ts";
import { Tables } from "./tables.ts";
import { tokensOf } from "./tokens.ts";

/** Unlike a bullet, which may be Courier's "o". */
const numberMarker = /\p{N}|\p{L}.|(?!\p{ASCII})\p{L}/u;

export const richText: Format = { parse: parseRtf, extract: extractPicture };

/** `name` says where its group lies. Its bytes stand there as they are after `\bin`, or else in hexadecimal. */
function extractPicture(input: Input, name: string): Buffer {
  const [start = 0, end] = name.split(" ").map(Number);
  const group = input.read(start + 1, end).toString("latin1");
  const binary = /\\bin(\d+) ?/.exec(group);
  const digits = group.slice(group.lastIndexOf("}") + 1).replace(/\\[a-z]+-?\d*|\s/g, "");
  const bytes = binary
    ? Buffer.from(group.slice(binary.index + binary[0].length), "latin1")
    : Buffer.from(digits, "hex");
  return group.includes("\\dibitmap") && bytes.length > 40 ? bitmapFileOf(bytes) : bytes;
}

function parseRtf(input: Input, output: Output): void {
  const rtf = input.read().toString("latin1");
  const body = new Body(rtf, output);
  try {
    readGroups(tokensOf(rtf), body, body.header);
  } finally {
    body.tables.enter(0);
  }
}

class Body implements Destination {
  readonly extras = /^(?:footnote|annotation|shpinst|do|shppict|fldinst|nesttableprops|formfield)$/;
  readonly header = new Header();
  readonly tables: Tables;
  readonly output: Output;
  marker = "";
  readonly #rtf: string;

  constructor(rtf: string, output: Output) {
    this.#rtf = rtf;
    this.output = output;
    this.tables = new Tables(output);
  }

  text(text: string, group: Group): void {
    if (group.around.field) group.around.field.hasResult = true;
    this.add(
      group,
      (look) => [shown(group.around.aside ? text.replaceAll("\t", " ") : text, look)],
      text.trim().length,
    );
  }

  word(word: string, value: number | undefined, group: Group): void {
    const { header } = this;
    const type = typeChangeBy(word, value, header);
    const layout = type ? undefined : layoutChangeBy(word, value, group.layout, header);
    if (type) group.type = { ...group.type, ...type };
    else if (layout) group.layout = { ...group.layout, ...layout };
    else if (word === "plain") group.type = {};
    else if (word === "pard") group.layout = {};
    else if (word === "ansicpg") header.codePage = value ?? 1252;
    else if (word === "deff") header.defaultFont = value;
    else if (/^(?:par|sect|page)$/.test(word)) this.#endParagraph(group);
    else if (/^(?:nest)?(?:cell|row)$/.test(word)) this.#endCellOrRow(word, group);
    else if (/^(?:trowd|cl|cellx)/.test(word)) this.tables.define(word, value, header.colours);
    else destinations.get(word)?.(group, this);
  }

  add(group: Group, inlinesIn: (look: Look) => Inline[], chars = 0): void {
    const inlines = inlinesIn(this.#enter(group));
    this.tables.write((output) => output.add(inlines), chars);
  }

  addPicture(group: Group, found: FoundPicture): void {
    const look = this.#enter(group);
    this.tables.write((output) => writePicture(found, look, output));
  }

  pictureNameAt(start: number, end: number): string {
    return this.output.pictureName(`${end - start} ${crc32(this.#rtf.slice(start, end))}`, `${start} ${end}`);
  }

  /** Opens or ends a table, since a paragraph says only that it is in one, and gives the look there. */
  #enter({ type, layout, around: { aside, link, isInShape } }: Group): Look {
    if (!aside && !isInShape) this.tables.enter(layout.tableDepth);
    return { ...lookOf(type, layout.ground ?? (isInShape ? undefined : this.tables.ground), this.header), aside, link };
  }

  #endParagraph(group: Group): void {
    if (group.around.aside) {
      this.text(" ", group);
      return;
    }
    const { style, headingLevel, depth = 0 } = group.layout;
    const [level, marker] = [headingLevel || this.header.headingLevelOf(style), this.marker.trim()];
    this.marker = "";
    this.#enter(group);
    this.tables.write((output) => {
      if (level) output.heading(level, marker);
      else if (marker) output.item(depth, numberMarker.test(marker) ? marker : bulletMarker(marker));
      output.endParagraph({ isLast: true });
    });
  }

  #endCellOrRow(word: string, group: Group): void {
    const tableDepth = word.startsWith("nest") ? 2 : 1;
    if (!group.around.aside) this.tables.enter(tableDepth);
    if (word.endsWith("cell")) this.#endParagraph({ ...group, layout: { ...group.layout, tableDepth } });
    if (group.around.aside) return;
    if (word.endsWith("cell")) this.tables.endCell();
    else this.tables.endRow();
  }
}
