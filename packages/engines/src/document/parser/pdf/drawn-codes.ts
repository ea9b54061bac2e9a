import { boundsOf, heightOf, splitWhere, widthOf } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";
import type { Paint } from "./paint.ts";

/** In points. */
const maxModule = 9;
const minBars = 20;
const minRows = 10;
/** About half of a code is dark, but it may have another beside it. */
const minInkedShare = 0.1;
/** Each costs a look. */
const maxCodes = 24;

/** Where a page may have a QR code or a barcode that is made of shapes, as a payment slip's often is. */
export function drawnCodesOf({ rules, fills, mazes }: Paint): Box[] {
  const boxes = rules.length + fills.length < minBars ? [] : [...rules, ...fills];
  return [...mazes, ...stripesIn(boxes), ...gridsIn(boxes)].slice(0, maxCodes);
}

/** Many upright bars of one top, close together. */
function stripesIn(boxes: Box[]): Box[] {
  const bars = boxes.filter((box) => widthOf(box) <= maxModule && heightOf(box) > maxModule);
  return [...Map.groupBy(bars, ({ top }) => Math.round(top)).values()]
    .filter(({ length }) => length >= minBars)
    .flatMap((row) =>
      splitWhere(
        row.sort((a, b) => a.left - b.left),
        (bar, before) => bar.left - before.right > maxModule,
      ),
    )
    .filter(({ length }) => length >= minBars)
    .map(boundsOf);
}

/** Rows of short boxes of one height, each row right under the last. */
function gridsIn(boxes: Box[]): Box[] {
  const modules = boxes.filter((box) => heightOf(box) > 0.4 && heightOf(box) <= maxModule);
  return [...Map.groupBy(modules, (box) => Math.round(heightOf(box) * 5)).values()]
    .filter(({ length }) => length >= 4 * minRows)
    .flatMap((alike) =>
      splitWhere(
        alike.sort((a, b) => a.top - b.top),
        (box, before) => box.top - before.bottom > heightOf(box) / 2,
      ),
    )
    .filter(isGrid)
    .map(boundsOf);
}

/** A shaded drawing has many small boxes too, but they start at any height, and lie over each other. */
function isGrid(boxes: Box[]): boolean {
  if (boxes.length < 4 * minRows) return false;
  const [whole, step] = [boundsOf(boxes), heightOf(boxes[0] as Box)];
  const rowCount = new Set(boxes.map(({ top }) => Math.round(top * 20))).size;
  const inkedShare = boxes.reduce((sum, box) => sum + widthOf(box), 0) / (rowCount * widthOf(whole));
  return rowCount >= minRows && rowCount < (1.15 * heightOf(whole)) / step && inkedShare > minInkedShare;
}
