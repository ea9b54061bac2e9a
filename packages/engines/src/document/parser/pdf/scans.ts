import { areaScaleOf, objectsOf, objectTypes } from "./objects.ts";
import type { Pdf } from "./pdfium.ts";
import type { PageText } from "./read-spans.ts";

/**
 * - `garbled`: its fonts do not say which characters they show.
 * - `scan`: what it says may be in pictures, or in letters drawn as shapes.
 * - `illustrated`: text, with a picture of some size beside it.
 */
export type PageKind = "text" | "illustrated" | "scan" | "garbled";

const invisible = 3;
/** More than a header, a footer and a scanner's stamp. */
const bodyChars = 300;
/** More than a page's number. */
const fewChars = 20;
/** Shares of the page. */
const pictureShares = { background: 0.8, scan: 0.33, besideNoText: 0.02, illustration: 0.05 };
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
  if (share > pictureShares.scan) {
    // A scanner's own OCR lies unseen over its picture, and a letterhead lies under a page of text.
    const isUnseen = (object: number): number => Number(api.FPDFTextObj_GetTextRenderMode(object) === invisible);
    if (characters >= fewChars && sumOver(objectTypes.text, isUnseen) > 0) return "text";
    return share > pictureShares.background && characters >= bodyChars ? "illustrated" : "scan";
  }
  if (characters < fewChars) {
    const segments = sumOver(objectTypes.path, (object) => api.FPDFPath_CountSegments(object));
    if (share > pictureShares.besideNoText || segments > (characters === 0 ? 50 : outlinedTextSegments)) return "scan";
  }
  return share > pictureShares.illustration ? "illustrated" : "text";
}
