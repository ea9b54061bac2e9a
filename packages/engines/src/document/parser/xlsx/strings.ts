import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";

/** Plain, or an element whose runs have looks of their own. */
export type CellText = string | XmlElement;

/** The texts that cells refer to by number. They are read only as far as they are needed. */
export class SharedStrings {
  readonly #part?: Part;
  readonly #known: CellText[] = [];
  #rest?: Iterator<XmlElement, undefined>;

  constructor(part: Part | undefined) {
    this.#part = part;
  }

  get(index: number): CellText | undefined {
    this.#rest ??= this.#part?.xml().stream();
    while (index >= this.#known.length) {
      const item = this.#rest?.next().value;
      if (!item) break;
      if (item.name === "si") this.#known.push(cellTextOf(item));
    }
    return this.#known[index];
  }
}

export function cellTextOf(item: XmlElement): CellText {
  return item.child("r") ? item : textOf(item);
}

/** Without the readings of Japanese names, which repeat the name. */
export function textOf(item: XmlElement | undefined): string {
  const pieces = item?.children.map((child) =>
    child.name === "t" ? unescaped(child.text) : child.name === "r" ? textOf(child) : "",
  );
  return pieces?.join("") ?? "";
}

export function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
