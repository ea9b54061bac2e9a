import type { Box } from "../../../layout/page.ts";
import type { Pdf } from "./pdfium.ts";

export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

/** From a page's own measures to the layout's, in which `y` grows downwards. */
export const flipped: Matrix = [1, 0, 0, -1, 0, 0];

/** An object's own matrix, followed by that of what it is drawn in. */
export function matrixOf(pdf: Pdf, object: number, outer: Matrix): Matrix {
  pdf.calls.FPDFPageObj_GetMatrix(object, pdf.scratch);
  const [a, b, c, d, e, f] = [pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3), pdf.float(4), pdf.float(5)];
  return [
    a * outer[0] + b * outer[2],
    a * outer[1] + b * outer[3],
    c * outer[0] + d * outer[2],
    c * outer[1] + d * outer[3],
    xOf(outer, e, f),
    yOf(outer, e, f),
  ];
}

export const xOf = (matrix: Matrix, x: number, y: number): number => x * matrix[0] + y * matrix[2] + matrix[4];
export const yOf = (matrix: Matrix, x: number, y: number): number => x * matrix[1] + y * matrix[3] + matrix[5];

export function boundsOfObject(pdf: Pdf, object: number, outer: Matrix): Box {
  const { scratch } = pdf;
  pdf.calls.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12);
  const [x, y] = [(pdf.float(0) + pdf.float(2)) / 2, (pdf.float(1) + pdf.float(3)) / 2];
  const [width, height] = [pdf.float(2) - x, pdf.float(3) - y];
  const wide = Math.abs(width * outer[0]) + Math.abs(height * outer[2]);
  const high = Math.abs(width * outer[1]) + Math.abs(height * outer[3]);
  const [across, down] = [xOf(outer, x, y), yOf(outer, x, y)];
  return { left: across - wide, right: across + wide, top: down - high, bottom: down + high };
}
