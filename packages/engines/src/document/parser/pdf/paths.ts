import { boundsOf, heightOf, widthOf } from "../../../layout/geometry.ts";
import type { Box, Fill } from "../../../layout/page.ts";
import type { Colour } from "../../../writer/colour.ts";
import type { Blot } from "./lettering.ts";
import { boundsOfObject, type Matrix, matrixOf, xOf, yOf } from "./matrix.ts";
import type { Pdf } from "./pdfium.ts";
import { maxSketches, type Sketch } from "./signs.ts";

/** The parts of a page's paint that paths add to. */
interface Canvas {
  shapes: (Box & { layer: number; colour?: Colour; isSolid: boolean })[];
  rules: Box[];
  fills: Fill[];
  drawings: Box[];
  mazes: Box[];
  sketches: Sketch[];
  blots: Blot[];
  segmentCount: number;
}

/** One stretch of a path, from where the pen is put down to where it is lifted. */
interface Outline extends Box {
  /** Its level and upright sides. */
  sides: Box[];
  /** Whether it has others. */
  isBent: boolean;
  segments: number;
}

/** In points. */
export const maxRuleWidth = 3.5;
const slack = 0.6;
const segmentTypes = { line: 0, curve: 1, move: 2 };
/** A box with round corners has fewer. A path with more bends is a drawing, and is not followed further. */
const maxBends = 16;
const maze = { minSegments: 150, minOutlines: 10 };
/** A path with more may hold many letters, and one with fewer is taken for one. */
const maxLetterSegments = 120;
const maxSketchSide = 24;

export function colourOf(pdf: Pdf, object: number, part: "Fill" | "Stroke"): { colour: Colour; opacity: number } {
  const { calls, scratch } = pdf;
  const get = part === "Fill" ? calls.FPDFPageObj_GetFillColor : calls.FPDFPageObj_GetStrokeColor;
  if (!get(object, scratch, scratch + 4, scratch + 8, scratch + 12)) return { colour: 0, opacity: 1 };
  return { colour: (pdf.integer(0) << 16) | (pdf.integer(1) << 8) | pdf.integer(2), opacity: pdf.integer(3) / 255 };
}

/** Sorts a path into rules, shaded rectangles and drawings. */
export function addPath(pdf: Pdf, object: number, outer: Matrix, layer: number, canvas: Canvas): void {
  const { calls, scratch } = pdf;
  const count = calls.FPDFPath_CountSegments(object);
  canvas.segmentCount += count;
  calls.FPDFPath_GetDrawMode(object, scratch, scratch + 4);
  const [isFilled, isStroked] = [pdf.integer(0) !== 0, pdf.integer(1) !== 0];
  const matrix = matrixOf(pdf, object, outer);
  const outlines = outlinesOf(pdf, object, count, matrix);
  const bent = outlines ? outlines.filter(({ isBent }) => isBent) : [boundsOfObject(pdf, object, outer)];
  for (const box of bent) canvas.drawings.push(box);

  const bounds = boundsOf(outlines ?? bent);
  const isMaze = outlines && outlines.length >= maze.minOutlines && count >= maze.minSegments && bent.length === 0;
  if (isMaze && Math.abs(widthOf(bounds) / heightOf(bounds) - 1) < 0.1) canvas.mazes.push(bounds);

  const fill = isFilled ? colourOf(pdf, object, "Fill") : undefined;
  const isSmall =
    Math.max(widthOf(bounds), heightOf(bounds)) < maxSketchSide &&
    (isStroked || Math.min(widthOf(bounds), heightOf(bounds)) > 1.5);
  if (isSmall && count <= maxLetterSegments && canvas.sketches.length <= maxSketches && (fill || isStroked))
    canvas.sketches.push({
      points: pointsOf(pdf, object, count, matrix),
      isStroked,
      isWhite: fill && isWhite(fill.colour),
    });
  if (fill && fill.opacity > 0) {
    const { colour, opacity } = fill;
    if (count > maxLetterSegments && !outlines)
      for (const outline of outlinesOf(pdf, object, count, matrix, Infinity) ?? []) canvas.blots.push(outline);
    else if (bent.length > 0 || outlines?.some(({ sides }) => sides.length > 5))
      canvas.blots.push({ ...bounds, segments: count });
    for (const { left, right, top, bottom } of bent)
      canvas.shapes.push({ left, right, top, bottom, layer, colour, isSolid: false });
    for (const { left, right, top, bottom, isBent, sides } of outlines ?? []) {
      const box = { left, right, top, bottom };
      if (Math.min(widthOf(box), heightOf(box)) <= maxRuleWidth) {
        if (!isBent || sides.length > 0) addRule(box, colour, canvas);
      } else if (!isBent) {
        canvas.shapes.push({ left, right, top, bottom, layer, colour, isSolid: opacity === 1 && sides.length <= 5 });
        if (sides.length > 5) for (const side of sides) addRule(side, colour, canvas);
        else if (!isWhite(colour)) canvas.fills.push({ left, right, top, bottom, colour });
      }
    }
  }

  if (!isStroked) return;
  const { colour, opacity } = colourOf(pdf, object, "Stroke");
  if (opacity === 0) return;
  calls.FPDFPageObj_GetStrokeWidth(object, scratch);
  const width = pdf.float(0) * Math.sqrt(Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]));
  // As broad as a marker pen.
  if (width > maxRuleWidth)
    canvas.shapes.push({ ...boundsOfObject(pdf, object, outer), layer, colour, isSolid: false });
  for (const { sides, isBent } of outlines ?? []) {
    // A curve that is drawn in short steps has level ones among them.
    for (const side of sides)
      if (!isBent || widthOf(side) + heightOf(side) > maxRuleWidth) addRule(side, colour, canvas);
  }
}

function pointsOf(pdf: Pdf, object: number, count: number, matrix: Matrix): Box[] {
  const { calls, scratch } = pdf;
  const points: Box[] = [];
  const add = (x: number, y: number): number => points.push({ left: x, right: x, top: y, bottom: y });
  for (let index = 0; index < count; index++) {
    const segment = calls.FPDFPath_GetPathSegment(object, index);
    calls.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
    const [x, y, last] = [
      xOf(matrix, pdf.float(0), pdf.float(1)),
      yOf(matrix, pdf.float(0), pdf.float(1)),
      points.at(-1),
    ];
    if (last && calls.FPDFPathSegment_GetType(segment) !== segmentTypes.move)
      add((x + last.left) / 2, (y + last.top) / 2);
    add(x, y);
  }
  return points;
}

const isWhite = (colour: Colour): boolean => (colour & 0xfcfcfc) === 0xfcfcfc;

/** A white rule shows only between shaded cells. */
function addRule(box: Box, colour: Colour, { rules, fills }: Canvas): void {
  const touches = ({ left, right, top, bottom }: Box): boolean =>
    left - 2 < box.right && box.left < right + 2 && top - 2 < box.bottom && box.top < bottom + 2;
  if (!isWhite(colour) || fills.slice(-200).some(touches)) rules.push(box);
}

function outlinesOf(
  pdf: Pdf,
  object: number,
  count: number,
  matrix: Matrix,
  mostBends = maxBends,
): Outline[] | undefined {
  const { calls, scratch } = pdf;
  const outlines: Outline[] = [];
  let outline: Outline | undefined;
  let [lastX, lastY, bends] = [0, 0, 0];
  for (let index = 0; index < count; index++) {
    const segment = calls.FPDFPath_GetPathSegment(object, index);
    const type = calls.FPDFPathSegment_GetType(segment);
    calls.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
    const x = xOf(matrix, pdf.float(0), pdf.float(1));
    const y = yOf(matrix, pdf.float(0), pdf.float(1));
    if (!outline || type === segmentTypes.move) {
      outline = { left: x, right: x, top: y, bottom: y, sides: [], isBent: false, segments: 0 };
      outlines.push(outline);
    } else if (type === segmentTypes.line && Math.min(Math.abs(x - lastX), Math.abs(y - lastY)) < slack) {
      outline.sides.push({
        left: Math.min(x, lastX),
        right: Math.max(x, lastX),
        top: Math.min(y, lastY),
        bottom: Math.max(y, lastY),
      });
    } else {
      outline.isBent = true;
      if (++bends > mostBends) return undefined;
    }
    outline.segments++;
    if (x < outline.left) outline.left = x;
    if (x > outline.right) outline.right = x;
    if (y < outline.top) outline.top = y;
    if (y > outline.bottom) outline.bottom = y;
    lastX = x;
    lastY = y;
  }
  return outlines;
}
