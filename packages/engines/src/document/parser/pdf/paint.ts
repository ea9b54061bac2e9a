import { heightOf, widthOf } from "../../../layout/geometry.ts";
import type { Box, Fill } from "../../../layout/page.ts";
import type { Colour } from "../../../writer/colour.ts";
import type { Blot } from "./lettering.ts";
import { boundsOfObject, flipped, type Matrix, matrixOf } from "./matrix.ts";
import { addPath, maxRuleWidth } from "./paths.ts";
import type { Pdf } from "./pdfium.ts";
import type { Sketch } from "./signs.ts";

/** Something that may lie under a text or over it. */
export interface Shape extends Box {
  /** Counts up in the order of painting. */
  layer: number;
  /** Of a picture or a gradient, none. */
  colour?: Colour;
  /** Whether it is known to fill its bounds, and to let nothing through. */
  isSolid: boolean;
}

export interface Image extends Box {
  layer: number;
  object: number;
}

interface TextObject {
  layer: number;
  /** Of the groups that it is drawn in, which PDF calls forms. */
  outer: Matrix;
  /** It is in a group or a layer that may be clipped, see-through or switched off. */
  isInLayer: boolean;
}

/** All that is drawn on a page. */
export interface Paint {
  bounds: Box;
  texts: Map<number, TextObject>;
  images: Image[];
  shapes: Shape[];
  rules: Box[];
  fills: Fill[];
  drawings: Box[];
  /** Square shapes in many pieces, with hundreds of corners, all of them right angles. */
  mazes: Box[];
  sketches: Sketch[];
  blots: Blot[];
  segmentCount: number;
}

const objectTypes = { text: 1, path: 2, image: 3, shading: 4, form: 5 };

export function paintOf(pdf: Pdf, page: number): Paint {
  const { calls } = pdf;
  calls.FPDF_GetPageBoundingBox(page, pdf.scratch);
  const paint: Paint = {
    bounds: pdf.box(),
    texts: new Map(),
    images: [],
    shapes: [],
    rules: [],
    fills: [],
    drawings: [],
    mazes: [],
    sketches: [],
    blots: [],
    segmentCount: 0,
  };
  let layer = 0;
  const add = (object: number, outer: Matrix, isInLayer: boolean): void => {
    const type = calls.FPDFPageObj_GetType(object);
    layer++;
    if (type === objectTypes.text)
      paint.texts.set(object, { layer, outer, isInLayer: isInLayer || isOptional(pdf, object) });
    else if (type === objectTypes.path) addPath(pdf, object, outer, layer, paint);
    else if (type === objectTypes.form) {
      const [inner, isOff] = [
        matrixOf(pdf, object, outer),
        isInLayer || isOptional(pdf, object) || paintsNothing(pdf, object),
      ];
      for (let index = 0, count = calls.FPDFFormObj_CountObjects(object); index < count; index++) {
        add(calls.FPDFFormObj_GetObject(object, index), inner, isOff);
      }
    } else {
      const box = boundsOfObject(pdf, object, outer);
      if (type === objectTypes.image) paint.images.push({ ...box, layer, object });
      if (Math.min(widthOf(box), heightOf(box)) <= maxRuleWidth) paint.rules.push(box);
      else paint.shapes.push({ ...box, layer, isSolid: false });
    }
  };
  for (let index = 0, count = calls.FPDFPage_CountObjects(page); index < count; index++) {
    add(calls.FPDFPage_GetObject(page, index), flipped, false);
  }
  return paint;
}

function paintsNothing(pdf: Pdf, form: number): boolean {
  const { scratch } = pdf;
  return (
    pdf.calls.FPDFPageObj_GetFillColor(form, scratch, scratch + 4, scratch + 8, scratch + 12) === 1 &&
    pdf.integer(3) === 0
  );
}

/** It is marked as optional content, "OC". */
function isOptional(pdf: Pdf, object: number): boolean {
  const { calls, scratch } = pdf;
  for (let index = calls.FPDFPageObj_CountMarks(object) - 1; index >= 0; index--) {
    calls.FPDFPageObjMark_GetName(calls.FPDFPageObj_GetMark(object, index), scratch + 4, 8, scratch);
    if (pdf.integer(0) === 6 && pdf.integer(1) === 0x43_004f) return true;
  }
  return false;
}
