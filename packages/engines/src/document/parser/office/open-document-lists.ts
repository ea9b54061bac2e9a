import type { Output } from "../output.ts";
import { Counter, spell } from "./numbering.ts";
import type { Attributes, Visitor } from "./xml.ts";

/** The levels of each list style, by its name. A level with no `num-format` has bullets. */
export type ListStyles = Map<string | undefined, Attributes[]>;

export function listStyles(styles: ListStyles): Visitor {
  let levels: Attributes[] = [];
  return {
    open: {
      "list-style": ({ name }) => {
        levels = [];
        styles.set(name, levels);
      },
      "list-level-style-number": (level) => (levels[Math.min(Number(level.level), 10) - 1] = level),
    },
  };
}

export function lists(styles: ListStyles, output: Output): Visitor {
  const counters = new Map<string | undefined, Counter>();
  const items: number[][] = [];
  let style: string | undefined;
  const depthIn = (parents: readonly string[]): number => parents.filter((name) => name === "list").length - 1;
  return {
    open: {
      list: (list, parents) => {
        if (depthIn(parents) >= 0) return;
        style = list["style-name"];
        if (!list["continue-list"] && list["continue-numbering"] !== "true") counters.delete(style);
      },
      "list-item": () => items.push([]),
      // An item is counted at its first paragraph: one that holds only a deeper list has no number.
      p: (_, parents) => {
        const item = items.at(-1);
        if (parents.at(-1) !== "list-item" || item?.length !== 0) return;
        const [depth, levels = []] = [depthIn(parents), styles.get(style)];
        const counter = counters.get(style) ?? new Counter();
        counters.set(style, counter);
        item.push(...counter.next(depth, Number(levels[depth]?.["start-value"] ?? 1)));
        output.item(depth, markerOf(item, levels));
      },
    },
    close: { "list-item": () => items.pop() },
  };
}

function markerOf(counts: number[], levels: Attributes[]): string {
  const level = levels[counts.length - 1];
  if (!level?.["num-format"]) return "-";
  const numbers = counts.map((count, depth) => spell(count, levels[depth]?.["num-format"]));
  const shown = numbers.slice(-Number(level["display-levels"] ?? 1)).join(".");
  return `${level["num-prefix"] ?? ""}${shown}${level["num-suffix"] ?? ""}`;
}
