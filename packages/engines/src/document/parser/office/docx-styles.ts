import { Counter, spell } from "./numbering.ts";
import type { Visitor } from "./xml.ts";

/** What a paragraph, or its style, says of its role. */
export interface Role {
  style?: string;
  headingLevel?: number;
  list?: string;
  depth?: number;
}

interface Level {
  format?: string;
  /** Such as `%1.%2`. */
  pattern?: string;
  start?: number;
}

const formats: Record<string, string> = { lowerLetter: "a", upperLetter: "A", lowerRoman: "i", upperRoman: "I" };

/** Fills the role that `current` gives, from a paragraph's or a style's properties. */
export function roleVisitor(current: () => Role): Visitor {
  return {
    skip: ["pPrChange"],
    open: {
      pStyle: ({ val }) => (current().style = val),
      basedOn: ({ val }) => (current().style = val),
      // Level 9 is body text.
      outlineLvl: ({ val }) => (current().headingLevel = (Number(val) + 1) % 10),
      numId: ({ val }) => (current().list = val),
      ilvl: ({ val }) => (current().depth = Math.min(Number(val) || 0, 8)),
    },
  };
}

/** A Word document's styles and lists. */
export class Styles {
  readonly #roles = new Map<string | undefined, Role>();
  readonly #definitions = new Map<string | undefined, { levels: Level[]; counter: Counter }>();
  readonly #lists = new Map<string | undefined, { levels: Level[]; counter: Counter }>();

  stylesVisitor(): Visitor {
    let role: Role = {};
    const { open, skip } = roleVisitor(() => role);
    const name = ({ val = "" }: { val?: string }): void => {
      const [isHeading, level = 1] = /^(?:heading (\d)|title)$/i.exec(val) ?? [];
      if (isHeading) role.headingLevel = Number(level);
    };
    const style = ({ styleId }: { styleId?: string }): void => {
      role = {};
      if (styleId) this.#roles.set(styleId, role);
    };
    return { skip, open: { ...open, name, style } };
  }

  numberingVisitor(): Visitor {
    let list = { levels: [] as Level[], counter: new Counter() };
    let level: Level = {};
    let id: string | undefined;
    const enter = ({ ilvl }: { ilvl?: string }): void => {
      level = { ...list.levels[Number(ilvl)] };
      list.levels[Number(ilvl)] = level;
    };
    return {
      open: {
        abstractNum: ({ abstractNumId }) => {
          list = { levels: [], counter: new Counter() };
          this.#definitions.set(abstractNumId, list);
        },
        num: ({ numId }) => (id = numId),
        // Lists of one definition count on from each other, unless one is given a start of its own.
        abstractNumId: ({ val }) => {
          const { levels = [], counter = new Counter() } = this.#definitions.get(val) ?? {};
          list = { levels: levels.slice(0, 9), counter };
          this.#lists.set(id, list);
        },
        startOverride: ({ val }) => {
          level.start = Number(val);
          list.counter = new Counter();
        },
        lvl: enter,
        lvlOverride: enter,
        start: ({ val }) => (level.start = Number(val)),
        numFmt: ({ val }) => (level.format = val),
        lvlText: ({ val }) => (level.pattern = val),
      },
    };
  }

  /** A paragraph's own role, over those of its style and the styles that that is based on. */
  resolve(own: Role): Role {
    const chain = new Set([own]);
    for (const { style } of chain) if (this.#roles.has(style)) chain.add(this.#roles.get(style) as Role);
    return Object.assign({}, ...[...chain].reverse());
  }

  /** The marker of a list's next item, such as `-` or `2.1`. */
  nextMarker({ list, depth = 0 }: Role): string | undefined {
    const { levels = [], counter } = this.#lists.get(list) ?? {};
    const { format, pattern = "", start } = levels[depth] ?? {};
    if (!counter || format === "none") return undefined;
    const counts = counter.next(depth, start);
    if (format === "bullet" || !pattern) return "-";
    return pattern.replace(/%(\d)/g, (_, at) => spell(counts[at - 1] ?? 1, formats[levels[at - 1]?.format ?? ""]));
  }
}
