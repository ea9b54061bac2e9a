import { boundsOf, centreOf, heightOf, widthOf } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";

/** A path of about a letter's size. */
export interface Sketch {
  /** The ends and middles of its segments, each as a box with no size. */
  points: Box[];
  isStroked: boolean;
  /** Unset where it is not filled. */
  isWhite?: boolean;
}

export interface Sign extends Box, Omit<Sketch, "points"> {
  shape: "square" | "circle" | "tick" | "cross" | "other";
}

/** With more on a page, they are the marks of a chart, or letters. */
export const maxSketches = 1500;

/** From -1 to 1, with `y` growing downwards. */
type Spot = { x: number; y: number };

/** A single stroke has two ends and a middle. */
const isStroke = ({ points }: Sketch): boolean => points.length === 3;

export function signsOf(sketches: readonly Sketch[]): Sign[] {
  const joined: Sketch[] = [];
  for (const sketch of sketches) {
    const last = joined.at(-1);
    const isSecondStroke = last && isStroke(last) && isStroke(sketch) && isNear(last.points[1], sketch.points[1]);
    if (isSecondStroke) joined.splice(-1, 1, { ...last, points: [...last.points, ...sketch.points] });
    else joined.push(sketch);
  }
  return joined.map(({ points, ...paint }) => {
    const box = boundsOf(points);
    const spots = points.map(({ left, top }) => ({
      x: (2 * (left - centreOf(box))) / widthOf(box),
      y: (2 * (top - box.top)) / heightOf(box) - 1,
    }));
    return { ...box, ...paint, shape: shapeOf(spots, widthOf(box) / heightOf(box)) };
  });
}

function isNear(one: Box | undefined, other: Box | undefined): boolean {
  return Boolean(one && other && Math.hypot(one.left - other.left, one.top - other.top) < 7);
}

function shapeOf(spots: Spot[], aspect: number): Sign["shape"] {
  const has = (test: (spot: Spot) => boolean): boolean => spots.some(test);
  if (aspect > 0.7 && aspect < 2 && isTick(has)) return "tick";
  if (!(Math.abs(aspect - 1) < 0.2)) return "other";
  const reaches = (least: number): boolean =>
    [-1, 1].every((across) => [-1, 1].every((down) => has(({ x, y }) => across * x + down * y > least)));
  if (reaches(1.5) && !has(({ x, y }) => Math.abs(Math.abs(x) - Math.abs(y)) > 0.45)) return "cross";
  if (has(({ x, y }) => Math.hypot(x, y) < 0.85) || !reaches(1.3)) return "other";
  return reaches(1.6) ? "square" : "circle";
}

/** Its foot is left of the middle, its right arm is the long one, and nothing lies above the one or below the other. */
function isTick(has: (test: (spot: Spot) => boolean) => boolean): boolean {
  return (
    has(({ x, y }) => y > 0.95 && x > -0.6 && x < 0) &&
    has(({ x, y }) => y < -0.95 && x > 0.5) &&
    has(({ x, y }) => x < -0.95 && y < 0.6) &&
    !has(({ x, y }) => (x < 0.1 && y < -0.5) || (x > 0.4 && y > 0.4))
  );
}
