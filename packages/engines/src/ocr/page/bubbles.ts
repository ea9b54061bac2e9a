import type { Pixels } from "@mediabus/media/image/pixels";
import { boundsOf, encloses, grown, heightOf, widthOf } from "../../layout/geometry.ts";
import type { Box } from "../../layout/page.ts";

export interface Bubble extends Box {
  side: "Left" | "Right";
}

/** Levels of a colour between two near points of one bubble, which may be shaded. */
const maxStep = 5;
/** Of the picture's width. */
const [maxWidth, maxMargin] = [0.92, 0.2];

/** The bubbles of a chat's screenshot, or none if the picture is something else. `lines` are the boxes of its print. */
export function bubblesIn(pixels: Pixels, lines: readonly Box[], em: number): Bubble[] {
  const grounds = new Grounds(pixels, Math.max(Math.round(em / 8), 2));
  const shapes = [...new Set(lines.flatMap((line) => grounds.around(line, em) ?? []))].filter(
    (shape) => widthOf(shape) < maxWidth * pixels.width,
  );
  // A reply shows what it answers in a box of its own.
  const outer = shapes.filter((shape) => !shapes.some((other) => other !== shape && encloses(other, shape)));
  const bubbles = outer.flatMap((shape): Bubble | [] => {
    const print = boundsOf(lines.filter((line) => encloses(shape, line, em / 4)));
    const [left, right] = [shape.left, pixels.width - shape.right];
    const isSided = Math.min(left, right) < maxMargin * pixels.width && Math.abs(left - right) > em / 2;
    const isSnug = widthOf(shape) - widthOf(print) < 9 * em || heightOf(shape) > 2 * heightOf(print) + 2 * em;
    return isSided && isSnug ? { ...shape, side: left < right ? "Left" : "Right" } : [];
  });
  return isChat(bubbles, outer, em) ? bubbles : [];
}

/** Bubbles take turns, keep to their side's margin, and are each as wide as their words. Cells and buttons do not. */
function isChat(bubbles: readonly Bubble[], shapes: readonly Box[], em: number): boolean {
  const isLevel = (a: Box, b: Box): boolean => a !== b && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > em;
  const abreast = shapes.filter((shape) => shapes.some((other) => isLevel(shape, other)));
  if (bubbles.length < 2 || abreast.length > bubbles.length / 2) return false;
  const sides = [...Map.groupBy(bubbles, ({ side }) => side).values()];
  const keepToMargin = sides.every((own) => {
    const margins = own.map((bubble) => (bubble.side === "Left" ? bubble.left : bubble.right)).sort((a, b) => a - b);
    return (
      margins.filter((margin) => Math.abs(margin - (margins[margins.length >> 1] as number)) < em).length >
      0.6 * own.length
    );
  });
  const widths = new Set(bubbles.map((bubble) => Math.round(widthOf(bubble) / em)));
  return keepToMargin && (sides.length === 2 || widths.size >= 3);
}

/** The stretches of one colour in a picture, found on a grid of points as they are asked for. */
class Grounds {
  readonly #pixels: Pixels;
  readonly #step: number;
  readonly #columns: number;
  readonly #rows: number;
  /** For each point, its stretch's place among the bounds, from 1. */
  readonly #labels: Int32Array;
  readonly #bounds: Box[] = [];

  constructor(pixels: Pixels, step: number) {
    this.#pixels = pixels;
    this.#step = step;
    this.#columns = Math.ceil(pixels.width / step);
    this.#rows = Math.ceil(pixels.height / step);
    this.#labels = new Int32Array(this.#columns * this.#rows);
  }

  /** The smallest stretch that lies beside a line and goes all the way around it. */
  around(line: Box, em: number): Box | undefined {
    const { left, right, top, bottom } = grown(line, em / 5);
    const points = [left, right].flatMap((x) => [top, (top + bottom) / 2, bottom].map((y) => this.#stretchAt(x, y)));
    return points.filter((shape) => encloses(shape, line)).sort((a, b) => heightOf(a) - heightOf(b))[0];
  }

  #stretchAt(x: number, y: number): Box {
    const within = (value: number, count: number): number =>
      Math.min(Math.max(Math.round(value / this.#step), 0), count - 1);
    const seed = within(y, this.#rows) * this.#columns + within(x, this.#columns);
    if (!this.#labels[seed]) this.#fill(seed);
    return this.#bounds[(this.#labels[seed] as number) - 1] as Box;
  }

  #fill(seed: number): void {
    const [{ width, data }, step, columns, labels] = [this.#pixels, this.#step, this.#columns, this.#labels];
    const bounds = { left: Infinity, right: 0, top: Infinity, bottom: 0 };
    const label = this.#bounds.push(bounds);
    const waiting = [seed];
    const spread = (to: number, from: number, offset: number): void => {
      if (labels[to] !== 0) return;
      for (let i = from; i < from + 3; i++)
        if (Math.abs((data[i] as number) - (data[i + offset] as number)) > maxStep) return;
      labels[to] = label;
      waiting.push(to);
    };
    labels[seed] = label;
    for (let point = waiting.pop(); point !== undefined; point = waiting.pop()) {
      const column = point % columns;
      const [x, y] = [column * step, ((point - column) / columns) * step];
      bounds.left = Math.min(bounds.left, x);
      bounds.right = Math.max(bounds.right, x + step);
      bounds.top = Math.min(bounds.top, y);
      bounds.bottom = Math.max(bounds.bottom, y + step);
      const from = 3 * (y * width + x);
      if (column > 0) spread(point - 1, from, -3 * step);
      if (column < columns - 1) spread(point + 1, from, 3 * step);
      spread(point - columns, from, -3 * step * width);
      spread(point + columns, from, 3 * step * width);
    }
  }
}
