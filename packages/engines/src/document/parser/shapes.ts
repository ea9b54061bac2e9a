// What slides and drawings share, whatever their format: shapes at places, drawn one over the other.
import { black, type Colour, concealmentOf } from "../../writer/colour.ts";
import type { Look } from "./look.ts";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** `mixed` is a picture, a gradient or whatever else has no one colour that we know. */
export type Fill = Colour | "none" | "mixed";

export interface Shape {
  /** What connectors know it by. */
  id?: string;
  box?: Box;
  fill: Fill;
  /** Its cells have grounds of their own, or else show what is behind it. */
  isTable?: boolean;
  isTitle?: boolean;
  /** Unset for a shape with nothing to say. */
  write?(look: Look): void;
}

/** How many shapes above and below one are looked at. */
const maxLayers = 200;

export function boxOf(left: number, top: number, width: number, height: number): Box | undefined {
  return Number.isNaN(left + top + width + height)
    ? undefined
    : { left, top, right: left + width, bottom: top + height };
}

/** From the units of a group's `inner` frame to those around it. */
export function rescaled(box: Box, inner: Box, outer: Box): Box {
  const along = (from: keyof Box, to: keyof Box) => (at: number) =>
    outer[from] + (at - inner[from]) * ((outer[to] - outer[from]) / (inner[to] - inner[from] || 1));
  const [x, y] = [along("left", "right"), along("top", "bottom")];
  return { left: x(box.left), top: y(box.top), right: x(box.right), bottom: y(box.bottom) };
}

export function groundOf(fill: Fill, behind?: Colour): Colour | undefined {
  return fill === "none" ? behind : fill === "mixed" ? undefined : fill;
}

export function silent({ box, fill }: Shape): Shape {
  return { box, fill };
}

/** Writes shapes, given from the back to the front, as a reader would go through them. */
export function writeShapes(shapes: Shape[], page: { ground?: Colour; box?: Box }): void {
  const speaking = [...shapes.entries()]
    .filter(([, { write }]) => write)
    .map(([layer, shape]) => ({ ...shape, layer }));
  const {
    title = [],
    placed = [],
    other = [],
  } = Object.groupBy(speaking, ({ isTitle, box }) => (isTitle ? "title" : box ? "placed" : "other"));
  for (const { box, fill, isTable, layer, write } of [...title, ...inReadingOrder(placed), ...other]) {
    const below = shapes
      .slice(Math.max(layer - maxLayers, 0), layer)
      .findLast((one) => one.fill !== "none" && shareOf(box, one.box) !== 0);
    const isPlain = below ? shareOf(box, below.box) > 0.9 : layer <= maxLayers;
    const ground = groundOf(
      isTable ? "none" : fill,
      isPlain ? groundOf(below?.fill ?? "none", page.ground) : undefined,
    );
    const above = shapes.slice(layer + 1, layer + maxLayers);
    const isBlackedOut = above.some((one) => isBlackBar(one) && shareOf(box, one.box) > 0.9);
    const concealment = isBlackedOut ? "redacted" : shareOf(box, page.box) === 0 ? "hidden" : undefined;
    write?.({ ground, concealment, covers: box && fill === "mixed" ? coversOf(box, above) : undefined });
  }
}

/** The parts of a picture that plain shapes hide. */
function coversOf(box: Box, above: Shape[]): Look["covers"] {
  const across = (at: number): number => (at - box.left) / (box.right - box.left);
  const down = (at: number): number => (at - box.top) / (box.bottom - box.top);
  const covers = above.flatMap(({ box: over, fill: colour }) =>
    over && typeof colour === "number" && shareOf(box, over) > 0
      ? { left: across(over.left), right: across(over.right), top: down(over.top), bottom: down(over.bottom), colour }
      : [],
  );
  return covers.length > 0 ? covers : undefined;
}

function isBlackBar({ fill, write }: Shape): boolean {
  return !write && typeof fill === "number" && concealmentOf(black, fill) === "redacted";
}

/** How much of a box lies in another. Not a number where either is unknown. */
function shareOf(box: Box | undefined, other: Box | undefined): number {
  if (!box || !other) return Number.NaN;
  const width = Math.min(box.right, other.right) - Math.max(box.left, other.left);
  const height = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
  return (Math.max(width, 0) * Math.max(height, 0)) / ((box.right - box.left) * (box.bottom - box.top));
}

/** Parts shapes at the widest gaps that run right through them, across or down, and then each part likewise. */
function inReadingOrder<Placed extends { box?: Box }>(shapes: Placed[], depth = 0): Placed[] {
  if (shapes.length < 2) return shapes;
  const [rows, columns] = [gapsIn(shapes, "top", "bottom"), gapsIn(shapes, "left", "right")];
  const { sorted, widest } = columns.widest > rows.widest && columns.widest > 0 ? columns : rows;
  if (widest < 0 || depth > 30) return rows.sorted.map(({ shape }) => shape);
  let part = 0;
  const parts = Map.groupBy(sorted, ({ gap }) => (gap >= 0.9 * widest ? ++part : part));
  return [...parts.values()].flatMap((all) =>
    inReadingOrder(
      all.map(({ shape }) => shape),
      depth + 1,
    ),
  );
}

/** The free space before each shape. Frames are larger than their text, so each counts as a little smaller. */
function gapsIn<Placed extends { box?: Box }>(
  shapes: Placed[],
  from: keyof Box,
  to: keyof Box,
): { sorted: { shape: Placed; gap: number }[]; widest: number } {
  let reach = Number.NaN;
  const sorted = shapes
    .toSorted((a, b) => (a.box?.[from] ?? 0) - (b.box?.[from] ?? 0))
    .map((shape) => {
      const [start = 0, end = 0] = [shape.box?.[from], shape.box?.[to]];
      const gap = Number.isNaN(reach) ? -1 : start - reach;
      reach = Math.max(reach || -Infinity, end - (end - start) / 20);
      return { shape, gap };
    });
  return { sorted, widest: sorted.reduce((most, { gap }) => Math.max(most, gap), -1) };
}
