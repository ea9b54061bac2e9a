import { heightOf, rangeOf, widthOf } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";
import type { Marks } from "../../../writer/model.ts";
import type { Marking } from "./marking.ts";

export const struck: Marks = { isStruck: true };

/** In points: how far from the middle of the small letters a line through the largest type may be. */
const reach = 6;

/** Marks the words that a line is drawn through, and gives back the other lines. */
export function markStrikes(rules: readonly Box[], marking: Marking): Box[] {
  return rules.filter((rule) => {
    if (Math.max(widthOf(rule), heightOf(rule)) < 2) return true;
    const hits = marking.under(rule, reach).filter(({ word, box }) => {
      const height = (word.baseline - (box.top + box.bottom) / 2) / word.size;
      return height > 0.14 && height < 0.5 && heightOf(box) < 0.25 * word.size && widthOf(box) > 0.35 * word.size;
    });
    const [first] = hits;
    if (!first) return true;
    // A chart's grid may pass through a label too, but does not start and end with the words.
    const [length, em] = [widthOf(first.box), first.word.size];
    const covered = hits.reduce((sum, hit) => sum + widthOf(hit), 0);
    const isSnug = length - widthOf(rangeOf(hits)) < (hits.length > 2 ? 3 : 1) * em && covered > 0.15 * length;
    if (!isSnug && covered < 0.7 * length) return true;
    if (covered < 0.5 * Math.min(length, em)) return true;
    for (const hit of hits) marking.mark(hit, struck);
    return false;
  });
}
