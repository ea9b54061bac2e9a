// Word's lists, in its old format and its new one.
import { bulletMarker, type Counter, depthOf, spell } from "./numbering.ts";

export interface Level {
  start?: number;
  keepsCount?: boolean;
  format?: string;
  /** Such as `%1.%2`. */
  pattern: string;
  /** Its numbers are all digits, as "1.1" under "Article I". */
  isLegal: boolean;
}

export interface List {
  levels: (Level | undefined)[];
  /** Lists of one definition count on from each other. */
  counter: Counter;
  /** By depth, the number of this list's first item there, where it has one of its own. */
  restarts: Map<number, number | undefined>;
}

/** The marker of a list's next item, such as `-` or `2.1`. */
export function nextMarker({ levels, counter, restarts }: List, givenDepth?: number): string | undefined {
  const depth = depthOf(givenDepth);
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
