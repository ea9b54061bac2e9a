import type { Pdf } from "./pdfium.ts";

export interface Bitmap {
  width: number;
  height: number;
  /** Its rows from the top, `stride` bytes each, with red, green and blue for each pixel. */
  pixels: Buffer;
  stride: number;
}

/** A window on a page that is drawn at some size, all in pixels. */
export interface View {
  pageWidth: number;
  pageHeight: number;
  left: number;
  top: number;
  width: number;
  height: number;
  quarterTurns: number;
}

const [threeBytesPerPixel, white, withAnnotations, redFirst] = [2, 0xffffffff, 1, 0x10];

/** What a reader sees there. Annotations are part of it, since one may black something out. */
export function bitmapOf(pdf: Pdf, page: number, view: View): Bitmap {
  const { calls } = pdf;
  const { width, height } = view;
  const bitmap = calls.FPDFBitmap_CreateEx(width, height, threeBytesPerPixel, 0, 0);
  calls.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, white);
  calls.FPDF_RenderPageBitmap(
    bitmap,
    page,
    -view.left,
    -view.top,
    view.pageWidth,
    view.pageHeight,
    view.quarterTurns,
    withAnnotations | redFirst,
  );
  const [start, stride] = [calls.FPDFBitmap_GetBuffer(bitmap), calls.FPDFBitmap_GetStride(bitmap)];
  const pixels = Buffer.from(pdf.heap.HEAPU8.subarray(start, start + stride * height));
  calls.FPDFBitmap_Destroy(bitmap);
  return { width, height, pixels, stride };
}
