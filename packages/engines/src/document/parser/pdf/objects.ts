import type { Pdf } from "./pdfium.ts";

export const objectTypes = { text: 1, path: 2, image: 3, form: 5 };

interface PageObject {
  object: number;
  type: number;
  /** By how much the forms around it enlarge its area. */
  scale: number;
}

/** All that is drawn on a page, also inside the groups that PDF calls forms. */
export function objectsOf(pdf: Pdf, page: number): PageObject[] {
  const { bare } = pdf;
  const found: PageObject[] = [];
  const add = (object: number, scale: number): void => {
    const type = bare.FPDFPageObj_GetType(object);
    if (type !== objectTypes.form) return void found.push({ object, type, scale });
    const inner = scale * areaScaleOf(pdf, object);
    for (let index = 0, count = bare.FPDFFormObj_CountObjects(object); index < count; index++) {
      add(bare.FPDFFormObj_GetObject(object, index), inner);
    }
  };
  for (let index = 0, count = bare.FPDFPage_CountObjects(page); index < count; index++)
    add(bare.FPDFPage_GetObject(page, index), 1);
  return found;
}

/** An image is drawn into a square of one point, so for it this is its area. */
export function areaScaleOf(pdf: Pdf, object: number): number {
  pdf.bare.FPDFPageObj_GetMatrix(object, pdf.scratch);
  return Math.abs(pdf.float(0) * pdf.float(3) - pdf.float(1) * pdf.float(2));
}
