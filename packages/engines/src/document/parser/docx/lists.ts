import { shown } from "../look.ts";
import { bulletMarker, Counter, depthOf, spell } from "../numbering.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { lookOf, type Role, type Styles } from "./styles.ts";

interface Level {
  start?: number;
  keepsCount?: boolean;
  format?: string;
  /** Such as `%1.%2`. */
  pattern: string;
  /** Its numbers are all digits, as "1.1" under "Article I". */
  isLegal: boolean;
}

interface List {
  levels: (Level | undefined)[];
  /** Lists of one definition count on from each other. */
  counter: Counter;
  /** By depth, the number of this list's first item there, where it has one of its own. */
  restarts: Map<number, number | undefined>;
}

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

  /** The marker of a list's next item, such as `-` or `2.1`. */
  nextMarker(role: Role): string | undefined {
    if (!role.list || role.list === "0") return undefined;
    const { levels, counter, restarts } = this.#lists.get(role.list) ?? this.#read(role.list);
    const depth = depthOf(role.depth);
    const counts = counter.next(depth, levels, restarts.get(depth));
    restarts.delete(depth);
    const { format, pattern = "", isLegal } = levels[depth] ?? { format: "bullet" };
    if (format === "bullet") return bulletMarker(pattern);
    const marker = pattern.replace(/%(\d)/g, (_, at: number) => {
      const { format, start = 1 } = levels[at - 1] ?? {};
      return format === "none" ? "" : spell(counts[at - 1] ?? start, isLegal && format !== "decimalZero" ? "" : format);
    });
    return marker.trim() || undefined;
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
