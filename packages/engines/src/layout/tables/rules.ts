import { encloses, heightOf, rankOf, splitWhere, widthOf } from "../geometry.ts";
import type { Box, Fill, Range } from "../page.ts";

/** A straight line: where it lies, and its two ends along its length. */
export interface Rule {
  at: number;
  from: number;
  to: number;
}

/** More than this many are a drawing's. */
const maxFills = 3000;

/** The lines that run one way, with their pieces joined, in the order of where they lie. */
export class Rules {
  static readonly none = new Rules([], 0);
  readonly all: Rule[];
  readonly #places: number[];

  constructor(pieces: readonly Rule[], em: number) {
    const sorted = pieces.toSorted((a, b) => a.at - b.at);
    this.all = splitWhere(sorted, (rule, _, [first]) => rule.at - (first as Rule).at > 0.2 * em)
      .flatMap((level) => joined(level, em))
      .filter(({ from, to }) => to - from > 0.6 * em)
      .sort((a, b) => a.at - b.at);
    this.#places = this.all.map(({ at }) => at);
  }

  between(low: number, high: number): Rule[] {
    return this.all.slice(rankOf(low, this.#places), rankOf(high, this.#places));
  }

  /** The share of a stretch that the rules between two places cover. */
  coverage(low: number, high: number, { left, right }: Range): number {
    const rules = this.between(low, high);
    if (rules.length === 0) return 0;
    let [covered, reached] = [0, left];
    for (const { from, to } of rules.sort((a, b) => a.from - b.from)) {
      const end = Math.min(to, right);
      covered += Math.max(0, end - Math.max(from, reached));
      reached = Math.max(reached, end);
    }
    return covered / (right - left);
  }
}

function joined(level: Rule[], em: number): Rule[] {
  const rules: Rule[] = [];
  for (const { at, from, to } of level.sort((a, b) => a.from - b.from)) {
    const last = rules.at(-1);
    if (last && from - last.to < 0.25 * em) last.to = Math.max(last.to, to);
    else rules.push({ at, from, to });
  }
  return rules;
}

/** All that is drawn around a page's words. */
export interface Ruling {
  level: Rules;
  upright: Rules;
  fills: Fill[];
  drawings: Box[];
  /** The size of the page's usual type, which is the measure of what is near. */
  em: number;
}

export function rulingOf(boxes: readonly Box[], allFills: readonly Fill[], drawings: Box[], em: number): Ruling {
  const [level, upright]: [Rule[], Rule[]] = [[], []];
  for (const box of boxes) {
    // A dot may be a piece of either.
    const { left, right, top, bottom } = box;
    if (heightOf(box) < 0.5 * em) level.push({ at: (top + bottom) / 2, from: left, to: right });
    if (widthOf(box) < 0.5 * em) upright.push({ at: (left + right) / 2, from: top, to: bottom });
  }
  const drawn = { level: new Rules(level, em), upright: new Rules(upright, em) };
  const fills = allFills.length > maxFills ? [] : outermost(allFills, em);
  if (fills.length === 0) return { ...drawn, fills, drawings, em };

  // Shading that stops just short of a rule adds no boundary to it.
  const isNew = (rules: Rules, { at, from, to }: Rule): boolean =>
    rules.coverage(at - 0.7 * em, at + 0.7 * em, { left: from, right: to }) < 0.8;
  const edges = fills.flatMap(({ left, right, top, bottom }) =>
    [top, bottom].map((at) => ({ at, from: left, to: right })),
  );
  const sides = fills.flatMap(({ left, right, top, bottom }) =>
    [left, right].map((at) => ({ at, from: top, to: bottom })),
  );
  return {
    level: new Rules([...drawn.level.all, ...edges.filter((edge) => isNew(drawn.level, edge))], em),
    upright: new Rules([...drawn.upright.all, ...sides.filter((side) => isNew(drawn.upright, side))], em),
    fills,
    drawings,
    em,
  };
}

/** Word processors shade a cell, and then each line in it, or each line and the margins around them. */
function outermost(fills: readonly Fill[], em: number): Fill[] {
  const slack = em / 10;
  return [...Map.groupBy(fills, ({ colour }) => colour).values()].flatMap((alike) => {
    const kept: Fill[] = [];
    for (const fill of alike.sort((a, b) => widthOf(b) * heightOf(b) - widthOf(a) * heightOf(a))) {
      if (!kept.some((outer) => encloses(outer, fill, slack))) kept.push(fill);
    }
    const stacked: Fill[] = [];
    for (const fill of kept.sort((a, b) => a.top - b.top)) {
      const above = stacked.findLast(
        ({ left, right, bottom }) =>
          Math.abs(bottom - fill.top) < slack / 3 && Math.abs(left - fill.left) + Math.abs(right - fill.right) < slack,
      );
      if (above) above.bottom = fill.bottom;
      else stacked.push({ ...fill });
    }
    return stacked;
  });
}
