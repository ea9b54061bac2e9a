import { shown } from "../look.ts";
import { Counter, depthOf } from "../numbering.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { type Level, type List, nextMarker } from "../word-lists.ts";
import { lookOf, type Role, type Styles } from "./styles.ts";

/** A Word document's lists, which are read when one is first used. */
export class Lists {
  readonly #part?: Part;
  readonly #styles: Styles;
  readonly #lists = new Map<string, List>();
  readonly #counters = new Map<XmlElement | undefined, Counter>();
  #elements?: Map<string, XmlElement>;

  constructor(part: Part | undefined, styles: Styles) {
    this.#part = part;
    this.#styles = styles;
  }

  nextMarker(role: Role): string | undefined {
    if (!role.list || role.list === "0") return undefined;
    return nextMarker(this.#lists.get(role.list) ?? this.#read(role.list), role.depth);
  }

  #read(id: string): List {
    const own = this.#element("num", id);
    let definition = this.#definitionOf(own);
    const style = definition?.child("numStyleLink")?.get("val");
    if (style)
      definition =
        this.#element("styleLink", style) ??
        this.#definitionOf(this.#element("num", this.#styles.get(style).role.list));

    const levels: List["levels"] = [];
    const overrides = own?.all("lvlOverride") ?? [];
    for (const level of [definition, ...overrides].flatMap((holder) => holder?.all("lvl") ?? [])) {
      levels[depthOf(level.number("ilvl"))] = levelOf(level);
    }
    const restarts = new Map(
      overrides.map((override) => [depthOf(override.number("ilvl")), override.child("startOverride")?.number("val")]),
    );
    const counter = this.#counters.get(definition) ?? new Counter();
    this.#counters.set(definition, counter);
    this.#lists.set(id, { levels, counter, restarts });
    return { levels, counter, restarts };
  }

  #definitionOf(list: XmlElement | undefined): XmlElement | undefined {
    return this.#element("abstractNum", list?.child("abstractNumId")?.get("val"));
  }

  #element(kind: "num" | "abstractNum" | "styleLink", id: string | undefined): XmlElement | undefined {
    this.#elements ??= new Map(
      this.#part?.xml().children.flatMap((element) => {
        const style = element.child("styleLink")?.get("val");
        const keys = [`${element.name} ${element.get(`${element.name}Id`)}`, ...(style ? [`styleLink ${style}`] : [])];
        return keys.map((key) => [key, element] as const);
      }),
    );
    return this.#elements.get(`${kind} ${id}`);
  }
}

function levelOf(level: XmlElement): Level {
  const numbers = level.find("numFmt");
  const format = numbers?.get("val") === "custom" ? numbers.get("format") : numbers?.get("val");
  const pattern = level.child("lvlText")?.get("val") ?? "";
  return {
    start: level.child("start")?.number("val"),
    keepsCount: level.child("lvlRestart")?.get("val") === "0",
    format,
    pattern: format === "bullet" ? shown(pattern, lookOf(level.child("rPr"))).text : pattern,
    isLegal: level.child("isLgl")?.flag("val") ?? level.child("isLgl") !== undefined,
  };
}
