import type { Box } from "../../../layout/page.ts";
import { type Matrix, xOf, yOf } from "./matrix.ts";
import type { Pdf } from "./pdfium.ts";

const maxSegments = 64;

/** The bounds of the innermost path that clips an object. Objects share their paths, which `known` keeps. */
export function clipOf(pdf: Pdf, object: number, outer: Matrix, known: Map<number, Box | undefined>): Box | undefined {
  const { calls, scratch } = pdf;
  const clip = calls.FPDFPageObj_GetClipPath(object);
  const path = calls.FPDFClipPath_CountPaths(clip) - 1;
  if (path < 0) return undefined;
  const first = calls.FPDFClipPath_GetPathSegment(clip, path, 0);
  if (known.has(first)) return known.get(first);
  const count = calls.FPDFClipPath_CountPathSegments(clip, path);
  const box = count > maxSegments ? undefined : { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (let index = 0; box && index < count; index++) {
    calls.FPDFPathSegment_GetPoint(calls.FPDFClipPath_GetPathSegment(clip, path, index), scratch, scratch + 4);
    const [x, y] = [xOf(outer, pdf.float(0), pdf.float(1)), yOf(outer, pdf.float(0), pdf.float(1))];
    Object.assign(box, {
      left: Math.min(box.left, x),
      right: Math.max(box.right, x),
      top: Math.min(box.top, y),
      bottom: Math.max(box.bottom, y),
    });
  }
  known.set(first, box);
  return box;
}
