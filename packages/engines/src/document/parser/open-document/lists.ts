import { shown } from "../look.ts";
import { bulletMarker, Counter, depthOf, spell } from "../numbering.ts";
import type { XmlElement } from "../package/element.ts";
import { symbolFontOf } from "../symbols.ts";
import type { Styles } from "./styles.ts";

export interface List {
  style?: XmlElement;
  counter: Counter;
  depth: number;
}

/** Keeps the count of a document's lists and headings. */
export class Lists {
  readonly #styles: Styles;
  /** By a list's id, and for the latest list of each style, by that style. */
  readonly #counters = new Map<string | XmlElement | undefined, Counter>();
  readonly #headings = new Counter();

  constructor(styles: Styles) {
    this.#styles = styles;
  }

  enter(list: XmlElement, outer: List | undefined): List {
    const style = this.#styles.get("list-style", list.get("style-name")) ?? outer?.style;
    if (outer) return { ...outer, style, depth: depthOf(outer.depth + 1) };
    const [id, continued] = [list.get("id"), list.get("continue-list")];
    const before = continued || list.flag("continue-numbering") ? this.#counters.get(continued ?? style) : undefined;
    const counter = before ?? new Counter();
    for (const key of id ? [style, id] : [style]) this.#counters.set(key, counter);
    return { style, counter, depth: 0 };
  }

  nextHeadingMarker(heading: XmlElement, level: number): string {
    const styleName = heading.get("style-name");
    const isUnnumbered =
      heading.flag("is-list-header") || this.#styles.property("paragraph", styleName, "list-style-name") === "";
    if (isUnnumbered || !this.#styles.outline) return "";
    return nextMarker(
      { style: this.#styles.outline, counter: this.#headings, depth: depthOf(level - 1) },
      heading.number("start-value"),
    );
  }
}

/** Empty for a level that is numbered with nothing. */
export function nextMarker({ style, counter, depth }: List, restart: number | undefined): string {
  const levels: (XmlElement | undefined)[] = [];
  for (const level of style?.children ?? []) levels[depthOf((level.number("level") ?? 1) - 1)] = level;
  const counts = counter.next(
    depth,
    levels.map((level) => ({ start: level?.number("start-value") })),
    restart,
  );
  const level = levels[depth];
  if (level?.get("num-format") === undefined) {
    const font = level?.child("text-properties");
    return bulletMarker(
      shown(level?.get("bullet-char") ?? "", {
        symbolFont: symbolFontOf(font?.get("font-name") ?? font?.get("font-family")),
      }).text,
    );
  }
  const numbers = counts.map((count, at) =>
    levels[at]?.get("num-format") === "" ? "" : spell(count, levels[at]?.get("num-format")),
  );
  const pattern = level.get("num-list-format");
  if (pattern) return pattern.replace(/%(\d+)%/g, (_, at: number) => numbers[at - 1] ?? "");
  const joined = numbers
    .slice(-(level.number("display-levels") ?? 1))
    .filter(Boolean)
    .join(".");
  return `${level.get("num-prefix") ?? ""}${joined}${level.get("num-suffix") ?? ""}`;
}
