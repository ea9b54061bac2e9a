import type { Box, Range, Word } from "./page.ts";

type Placed = Pick<Word, "left" | "right" | "baseline" | "size">;

export const widthOf = ({ left, right }: Range): number => right - left;
export const heightOf = ({ top, bottom }: Box): number => bottom - top;
export const centreOf = ({ left, right }: Range): number => (left + right) / 2;
/** Halfway up the small letters. */
export const middleOf = ({ baseline, size }: Placed): number => baseline - 0.3 * size;

/** Negative for the gap between two that are apart. */
export function overlapOf(a: Range, b: Range): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}

export function meets(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

export function holds(box: Box, x: number, y: number): boolean {
  return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
}

export function encloses(outer: Box, inner: Box, slack = 0): boolean {
  return (
    outer.left - slack <= inner.left &&
    inner.right <= outer.right + slack &&
    outer.top - slack <= inner.top &&
    inner.bottom <= outer.bottom + slack
  );
}

export function grown({ left, right, top, bottom }: Box, by: number): Box {
  return { left: left - by, right: right + by, top: top - by, bottom: bottom + by };
}

export function boxOf({ left, right, baseline, size }: Placed): Box {
  return { left, right, top: baseline - 0.75 * size, bottom: baseline + 0.2 * size };
}

export function rangeOf(ranges: readonly Range[]): Range {
  const range = { left: Infinity, right: -Infinity };
  for (const { left, right } of ranges) {
    if (left < range.left) range.left = left;
    if (right > range.right) range.right = right;
  }
  return range;
}

export function boundsOf(boxes: readonly Box[]): Box {
  const { left, right } = rangeOf(boxes);
  const bounds = { left, right, top: Infinity, bottom: -Infinity };
  for (const { top, bottom } of boxes) {
    if (top < bounds.top) bounds.top = top;
    if (bottom > bounds.bottom) bounds.bottom = bottom;
  }
  return bounds;
}

/** A box's bounds once the page is turned so that what ran at `angle` runs to the right. */
export function turned<Turned extends Box>(box: Turned, angle: number): Turned {
  if (angle === 0) return box;
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const [x, y, width, height] = [centreOf(box), (box.top + box.bottom) / 2, widthOf(box) / 2, heightOf(box) / 2];
  const [across, down] = [x * cos + y * sin, y * cos - x * sin];
  const [wide, high] = [width * Math.abs(cos) + height * Math.abs(sin), width * Math.abs(sin) + height * Math.abs(cos)];
  return { ...box, left: across - wide, right: across + wide, top: down - high, bottom: down + high };
}

/** How many of these ascending values are below one. */
export function rankOf(value: number, ascending: readonly number[]): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ascending[middle] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function median(values: readonly number[]): number | undefined {
  return Float64Array.from(values).sort()[values.length >> 1];
}

export function countOf<Item>(items: readonly Item[], test: (item: Item, index: number) => unknown): number {
  return items.reduce((count, item, index) => (test(item, index) ? count + 1 : count), 0);
}

/** Cuts a list wherever `parts` says that an item does not belong with those before it. */
export function splitWhere<Item>(
  items: readonly Item[],
  parts: (item: Item, before: Item, group: Item[], index: number) => boolean,
): Item[][] {
  const groups: Item[][] = [];
  let group: Item[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as Item;
    if (group && !parts(item, items[index - 1] as Item, group, index)) group.push(item);
    else {
      group = [item];
      groups.push(group);
    }
  }
  return groups;
}
