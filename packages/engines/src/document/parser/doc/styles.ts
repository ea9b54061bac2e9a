import { Cursor, wideText } from "../compound/cursor.ts";
import { withHighlight } from "../docx/styles.ts";
import { type Look, maxUnseenPoints, positionOf } from "../look.ts";
import { symbolFontOf } from "../symbols.ts";
import type { WordFile } from "./file.ts";
import { changed, colourOf, isOn, type Properties, shadingOf } from "./properties.ts";

interface Style {
  base: number;
  headingLevel?: number;
  /** To its paragraphs, and to its runs. */
  changes: Buffer[];
}

const [lastHeading, title] = [9, 62];
const kinds = { paragraph: 1, run: 2 };
const maxChain = 20;

export class Styles {
  readonly fonts: (string | undefined)[];
  readonly #styles: (Style | undefined)[];
  readonly #resolved = new Map<number, Properties>();

  constructor(file: WordFile) {
    const sheet = new Cursor(file.table("styles"));
    const head = sheet.counted(2);
    this.#styles = sheet.many(head.readUInt16LE(0), () => styleIn(sheet.counted(2), head.readUInt16LE(2)));
    const fonts = new Cursor(file.table("fonts"));
    this.fonts = fonts.many(fonts.left ? fonts.uint(4) & 0xffff : 0, () => wideText(fonts.counted(1).subarray(39)));
  }

  ofParagraph(number: number): Properties {
    const properties = this.#resolved.get(number) ?? this.#laidOver({}, number);
    this.#resolved.set(number, properties);
    return properties;
  }

  ofRun(paragraph: Properties, changes: Buffer[]): Properties {
    const own = changes.reduce(changed, paragraph);
    return own.runStyle ? changes.reduce(changed, this.#laidOver(paragraph, own.runStyle.readUInt16LE())) : own;
  }

  lookOf(run: Properties, outer: Look): Look {
    const isTiny = (run.size?.readUInt16LE() ?? Infinity) <= 2 * maxUnseenPoints;
    return withHighlight({
      ...outer,
      ...shadingOf(run.runShading, run.oldRunShading),
      isStruck: outer.isStruck || isOn(run.isStruck) || isOn(run.isStruckTwice) || isOn(run.isDeleted),
      isInserted: outer.isInserted || isOn(run.isInserted),
      concealment: outer.concealment ?? (isOn(run.isHidden) || isTiny ? "hidden" : undefined),
      position:
        ([undefined, "raised", "lowered"] as const)[run.position?.[0] ?? 0] ??
        positionOf((run.shift?.readInt16LE() ?? 0) / 2),
      ink: isOn(run.isOutlined) ? undefined : colourOf(run.ink, run.oldInk?.[0]),
      highlight: colourOf(undefined, run.highlight?.[0]),
      symbolFont: run.font && symbolFontOf(this.fonts[run.font.readUInt16LE()]),
    });
  }

  #laidOver(properties: Properties, number: number, depth = 0): Properties {
    const style = this.#styles[number];
    if (!style || depth > maxChain) return properties;
    const base = this.#laidOver(properties, style.base, depth + 1);
    const level = style.headingLevel && { outlineLevel: Buffer.of(style.headingLevel - 1) };
    return style.changes.reduce(changed, { ...base, ...level });
  }
}

function styleIn(bytes: Buffer, headBytes: number): Style | undefined {
  if (bytes.length === 0) return undefined;
  const [builtIn, kind] = [bytes.readUInt16LE(0) & 0xfff, bytes.readUInt16LE(2) & 15];
  const cursor = new Cursor(bytes, headBytes);
  cursor.text();
  cursor.at += 2;
  const next = (): Buffer => {
    cursor.at += cursor.at % 2;
    return cursor.left >= 2 ? cursor.counted(2) : Buffer.of();
  };
  return {
    base: bytes.readUInt16LE(2) >> 4,
    headingLevel: builtIn === title ? 1 : builtIn <= lastHeading ? builtIn : undefined,
    changes: kind === kinds.paragraph ? [next().subarray(2), next()] : kind === kinds.run ? [next()] : [],
  };
}
