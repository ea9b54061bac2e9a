import { areaScaleOf, objectsOf, objectTypes } from "./objects.ts";
import type { Pdf } from "./pdfium.ts";
import type { PageText } from "./read-spans.ts";

/**
 * - `garbled`: its fonts do not say which characters they show.
 * - `scan`: what it says may be in pictures, or in letters drawn as shapes. Any text of its own is only a stamp or a title.
 * - `illustrated`: text, with a picture of some size beside it.
 */
export type PageKind = "text" | "illustrated" | "scan" | "garbled";

const invisible = 3;
/** More than a header, a footer and a scanner's stamp. */
const bodyChars = 300;
/** Shares of the page. */
const pictureShares = { scan: 0.33, besideNoText: 0.02, illustration: 0.05 };
/** A paragraph of outlined letters has more than this, and a frame or a plain diagram has fewer. */
const outlinedTextSegments = 1500;

export function kindOf(pdf: Pdf, page: number, { characters, unmapped }: PageText): PageKind {
  if (unmapped > 0.4 * characters) return "garbled";
  const { api } = pdf;
  const objects = objectsOf(pdf, page);
  const sumOver = (wanted: number, measure: (object: number, scale: number) => number): number =>
    objects.reduce((sum, { type, object, scale }) => sum + (type === wanted ? measure(object, scale) : 0), 0);

  const pageArea = api.FPDF_GetPageWidthF(page) * api.FPDF_GetPageHeightF(page);
  const share = sumOver(objectTypes.image, (object, scale) => scale * areaScaleOf(pdf, object)) / pageArea;
  // A scanner's own OCR lies unseen over its picture.
  if (
    share > pictureShares.scan &&
    sumOver(objectTypes.text, (object) => +(api.FPDFTextObj_GetTextRenderMode(object) === invisible)) > 0
  ) {
    return "text";
  }
  if (share > pictureShares.scan && characters < bodyChars) return "scan";
  if (characters < 20) {
    const segments = sumOver(objectTypes.path, (object) => api.FPDFPath_CountSegments(object));
    if (share > pictureShares.besideNoText || segments > (characters === 0 ? 50 : outlinedTextSegments)) return "scan";
  }
  return share > pictureShares.illustration ? "illustrated" : "text";
}
