import { splitWhere } from "../geometry.ts";
import type { Box } from "../page.ts";
import { type Rule, Rules, type Ruling } from "./rules.ts";

/** Rules that touch each other, and the rows and columns that they mark out. */
export interface Grid extends Box {
  /** The boundaries, with the outer ones, whether those are drawn or not. */
  xs: number[];
  ys: number[];
  level: Rules;
  upright: Rules;
}

/** More than this many are a drawing's. */
const maxCrossings = 250_000;

/** The smallest first, so that a table in a frame is found before the frame is. */
export function gridsOf({ level, upright, em }: Ruling): Grid[] {
  if (level.all.length * upright.all.length > maxCrossings) return [];
  const reach = 0.35 * em;
  const parents = new Map<Rule, Rule>();
  const rootOf = (rule: Rule): Rule => {
    let root = rule;
    for (let parent = parents.get(root); parent; parent = parents.get(root)) root = parent;
    if (root !== rule) parents.set(rule, root);
    return root;
  };
  for (const down of upright.all) {
    for (const across of level.between(down.from - reach, down.to + reach)) {
      const touches = across.from - reach <= down.at && down.at <= across.to + reach;
      if (touches && rootOf(across) !== rootOf(down)) parents.set(rootOf(down), rootOf(across));
    }
  }
  const levels = Map.groupBy(level.all, rootOf);
  return [...Map.groupBy(upright.all, rootOf)]
    .map(([root, uprights]) => gridOf(levels.get(root) ?? [], uprights, em))
    .filter(({ xs, ys }) => xs.length > 2 && ys.length > 2)
    .sort((a, b) => (a.right - a.left) * (a.bottom - a.top) - (b.right - b.left) * (b.bottom - b.top));
}

function gridOf(level: Rule[], upright: Rule[], em: number): Grid {
  const [xs, ys] = [boundariesOf(upright, level, em), boundariesOf(level, upright, em)];
  const [left = 0, right = 0, top = 0, bottom = 0] = [xs[0], xs.at(-1), ys[0], ys.at(-1)];
  return { xs, ys, left, right, top, bottom, level: new Rules(level, em), upright: new Rules(upright, em) };
}

/** A double rule is one boundary. */
function boundariesOf(rules: Rule[], crossing: Rule[], em: number): number[] {
  if (crossing.length === 0) return [];
  const ends = [Math.min(...crossing.map(({ from }) => from)), Math.max(...crossing.map(({ to }) => to))];
  const places = [...rules.map(({ at }) => at), ...ends].sort((a, b) => a - b);
  return splitWhere(places, (place, _, [first = 0]) => place - first > 0.55 * em).map(
    (near) => ((near[0] as number) + (near.at(-1) as number)) / 2,
  );
}
