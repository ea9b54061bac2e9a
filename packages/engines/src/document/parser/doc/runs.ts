import type { OldShape } from "../compound/old-shape.ts";
import { drawnBy, type Field, linkIn, symbolIn } from "../fields.ts";
import { hidden, type Look, marksOf, shown } from "../look.ts";
import type { Output } from "../output.ts";
import { loseEmbedded, writePicture } from "../pictures.ts";
import { groundOf } from "../shapes.ts";
import { controlIn } from "./controls.ts";
import { type Floating, pictureInLine } from "./drawings.ts";
import type { WordFile } from "./file.ts";
import { isOn, type Properties } from "./properties.ts";
import type { Styles } from "./styles.ts";
import type { Run } from "./text.ts";

export interface Source {
  file: WordFile;
  styles: Styles;
  output: Output;
  floating: Map<number, Floating>;
  /** The labels of notes and comments, by the places of their marks. */
  notes: Map<number, string>;
  isInMargin?: boolean;
}

interface Host {
  hasBackdrop: boolean;
  /** Writes a text box, or WordArt, after the open paragraph. */
  defer(shape: OldShape, look: Look): void;
}

const special = { picture: "\x01", shape: "\x08", fieldStart: "\x13", fieldResult: "\x14", fieldEnd: "\x15" };
const characters: Record<string, string> = { "\v": "\n", "\f": "\n", "\x0e": "\n", "\x1e": "-" };

/** Writes what is in a paragraph. */
export class Runs {
  readonly #in: Source;
  readonly #host: Host;
  readonly #fields: Field[] = [];

  constructor(source: Source, host: Host) {
    this.#in = source;
    this.#host = host;
  }

  write({ text, start, changes }: Run, paragraph: Properties, outer: Look): void {
    const { styles, output, notes } = this.#in;
    const properties = styles.ofRun(paragraph, changes);
    const own = styles.lookOf(properties, outer);
    for (const { 0: piece, index } of text.matchAll(/[\t -\uffff]+|./gs)) {
      const field = this.#fields.at(-1);
      const look = { ...own, link: field?.link };
      const label = notes.get(start + index);
      if (piece === special.fieldStart) this.#fields.push({ instruction: "", link: field?.link });
      else if (piece === special.fieldResult && field) {
        Object.assign(field, { hasResult: true, link: linkIn(field.instruction) ?? field.link });
      } else if (piece === special.fieldEnd) {
        if (this.#fields.pop() && !field?.hasResult) output.add(drawnBy(field?.instruction ?? "", look, output));
      } else if (piece === special.picture && isOn(properties.isControl)) this.#writeControl(properties, look);
      else if (!this.#instruct(piece)) {
        if (label)
          output.add([{ type: "noteMark", label, marks: marksOf({ ...look, position: undefined, ink: undefined }) }]);
        if (piece === special.picture) this.#writePicture(properties, look);
        else if (piece === special.shape) this.#writeFloating(start + index, look);
        else if (!label || piece.length > 1) this.#writeText(piece, properties, look);
      }
    }
  }

  /** What stands in a field before its result is not shown. */
  #instruct(text: string): boolean {
    const field = this.#fields.findLast(({ hasResult }) => !hasResult);
    if (field) field.instruction += text;
    return field !== undefined;
  }

  #writeText(text: string, { symbol, isSpecial }: Properties, look: Look): void {
    const { output, styles } = this.#in;
    if (symbol && isOn(isSpecial) && text >= " ") {
      for (const _ of text)
        output.add([symbolIn(styles.fonts[symbol.readUInt16LE(0)], symbol.readUInt16LE(2), look, output)]);
    } else if (text >= " " || text.startsWith("\t") || characters[text])
      output.add([shown(characters[text] ?? text, look)]);
  }

  #writeControl({ dataPlace }: Properties, look: Look): void {
    const isForm = /^\s*FORM/i.test(this.#fields.at(-1)?.instruction ?? "");
    const data = dataPlace && this.#in.file.data.subarray(dataPlace.readUInt32LE());
    if (isForm && data) this.#in.output.add(controlIn(data, look));
  }

  /** Its picture is only a view of it. */
  get #isInObject(): boolean {
    return /^\s*(?:EMBED|LINK)\s/i.test(this.#fields.at(-1)?.instruction ?? "");
  }

  #writePicture({ dataPlace, isObject }: Properties, look: Look): void {
    const { file, output, isInMargin } = this.#in;
    const isEmbedded = isOn(isObject) || this.#isInObject;
    const found = dataPlace && !isEmbedded && pictureInLine(file, dataPlace.readUInt32LE(), output);
    if (isEmbedded) loseEmbedded(output);
    else if (found) writePicture({ ...found, isInMargin }, look, output);
  }

  #writeFloating(place: number, { isStruck, isInserted, concealment, link }: Look): void {
    const { floating, output, isInMargin } = this.#in;
    const { shape: whole, size, isBehind } = floating.get(place) ?? {};
    for (const shape of whole?.leaves ?? []) {
      const look = {
        isStruck,
        isInserted,
        concealment,
        link,
        ground: groundOf(shape.fill()),
        ...(shape.isHidden && hidden),
      };
      const picture = shape.picture();
      if (this.#isInObject) loseEmbedded(output);
      else if (picture) writePicture({ ...picture, ...(shape === whole && size), isInMargin }, look, output);
      if (isBehind && !shape.text("wordArt")) this.#host.hasBackdrop = true;
      this.#host.defer(shape, look);
    }
  }
}
