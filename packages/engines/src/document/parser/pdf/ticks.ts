import { centreOf, heightOf, holds, widthOf } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";
import { type Answer, tickBox } from "./fields.ts";
import type { Marking } from "./marking.ts";
import { maxSketches, type Sign, type Sketch, signsOf } from "./signs.ts";

/** In points. */
const [leastSide, leastSignSide, labelReach, rowReach] = [7, 4, 24, 600];

interface Frame {
  box: Sign;
  /** What is drawn in it. A viewer's pen has no shape. */
  marks: (Box & Partial<Sign>)[];
  isOutlined: boolean;
  isPale: boolean;
}

/** The check boxes, radio buttons, ticks and crosses that are drawn on a page. `strokes` are those of a viewer's pen. */
export function ticksOf(sketches: Sketch[], strokes: Box[], marking: Marking): Answer[] {
  if (sketches.length > maxSketches) return [];
  const signs = signsOf(sketches).filter((sign) => marking.under(sign).length === 0);
  const frames = framesAmong(signs, strokes.slice(0, maxSketches));
  const isEmpty = ({ marks, isOutlined, isPale }: Frame): boolean => marks.length === 0 && isOutlined && isPale;
  const hasMark = (frame: Frame, shape: Sign["shape"]): boolean => frame.marks.some((mark) => mark.shape === shape);
  const [empty, marked] = [
    frames.filter(isEmpty),
    frames.filter(({ marks, isOutlined }) => marks.length > 0 && isOutlined),
  ];
  const isAnyTicked = frames.some((frame) => hasMark(frame, "tick"));

  // An icon or a bullet looks much the same, so what is not plainly a box needs its like in the other state.
  const boxes = frames.filter((frame) => {
    const { box } = frame;
    const hasLike = (others: Frame[]): boolean =>
      others.some((other) => other.box.shape === box.shape && Math.abs(widthOf(other.box) - widthOf(box)) < 1.5);
    const hasLabel = marking.under({ ...box, right: box.right + labelReach }).length > 0;
    if (isEmpty(frame)) return hasLike(marked) || (box.shape === "square" && (hasLabel || isAnyTicked));
    if (hasMark(frame, "tick")) return box.shape === "square";
    return marked.includes(frame) && (hasLike(empty) || (box.shape === "square" && hasMark(frame, "cross")));
  });
  const boxed = new Set<Box>(boxes.flatMap(({ marks }) => marks));
  // An arrow's head in a drawing has no words on its line.
  const loose = signs.filter(
    (sign) =>
      (sign.shape === "tick" || sign.shape === "cross") &&
      widthOf(sign) > leastSignSide &&
      !boxed.has(sign) &&
      marking.under({ ...sign, left: sign.left - rowReach, right: sign.right + labelReach }).length > 0,
  );
  return [
    ...boxes.map(({ box, marks }) => ({ box, text: tickBox(marks.length > 0) })),
    // Crosses by themselves are a chart's points.
    ...(loose.some(({ shape }) => shape === "tick") ? loose : []).map((box) => ({
      box,
      text: box.shape === "tick" ? "✓" : "✗",
    })),
  ];
}

/** One is often drawn several times over: filled, and then outlined. */
function framesAmong(signs: Sign[], strokes: Box[]): Frame[] {
  const frames: Frame[] = [];
  const around = (inner: Box): Frame | undefined =>
    frames.findLast(({ box }) => holds(box, centreOf(inner), inner.top + heightOf(inner) / 2));
  for (const sign of signs) {
    const isFrame = sign.shape === "square" || sign.shape === "circle";
    const frame = around(sign);
    if (!frame) {
      if (isFrame && widthOf(sign) > leastSide)
        frames.push({ box: sign, marks: [], isOutlined: sign.isStroked, isPale: sign.isWhite ?? true });
    } else if (!isFrame || widthOf(sign) < 0.85 * widthOf(frame.box)) frame.marks.push(sign);
    else {
      if (sign.isStroked) [frame.box, frame.isOutlined] = [sign, true];
      frame.isPale = sign.isWhite ?? frame.isPale;
    }
  }
  for (const stroke of strokes) if (widthOf(stroke) < 4 * labelReach) around(stroke)?.marks.push(stroke);
  return frames;
}
