import { damaged } from "../faults.ts";
import type { Input } from "../input.ts";
import { objectsOf, objectTypes } from "./objects.ts";
import { Pdf } from "./pdfium.ts";
import { readSpans } from "./read-spans.ts";
import { kindOf } from "./scans.ts";

const pixelsPerPoint = 200 / 72;
/** A page of any size gets between half and twice the pixels that A4 does. A till's long receipt keeps its width. */
const pixels = { min: 2_000_000, max: 6_000_000, maxEdge: 16_000 };
const [threeBytesPerPixel, white] = [2, 0xffffffff];
const headerBytes = 54;

/** A page as a BMP, for OCR. Text that was read as text is left out, so that it is not read twice. */
export async function renderPage(input: Input, number: string): Promise<Buffer> {
  const pdf = await Pdf.open(input);
  const { api } = pdf;
  const picture = pdf.withPage(Number(number), (page) => {
    if (kindOf(pdf, page, readSpans(pdf, page)) !== "garbled") {
      for (const { type, object } of objectsOf(pdf, page))
        if (type === objectTypes.text) api.FPDFPageObj_SetIsActive(object, false);
    }
    const [width, height] = sizeOf(api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page));
    const bitmap = api.FPDFBitmap_CreateEx(width, height, threeBytesPerPixel, 0, 0);
    api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, white);
    api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0);
    const [start, stride] = [api.FPDFBitmap_GetBuffer(bitmap), api.FPDFBitmap_GetStride(bitmap)];
    // PDFium's rows are a BMP's already: blue first, and padded to four bytes.
    const rows = Array.from({ length: height }, (_, row) =>
      pdf.heap.HEAPU8.subarray(start + row * stride, start + (row + 1) * stride),
    );
    return Buffer.concat([bmpHeader(width, height, stride), ...rows.reverse()]);
  });
  if (!picture) throw damaged();
  return picture;
}

function sizeOf(width: number, height: number): [number, number] {
  const scaleFor = (count: number): number => Math.sqrt(count / (width * height));
  const wanted = Math.max(pixelsPerPoint, scaleFor(pixels.min));
  const scale = Math.min(wanted, scaleFor(pixels.max), pixels.maxEdge / Math.max(width, height));
  return [Math.ceil(width * scale), Math.ceil(height * scale)];
}

function bmpHeader(width: number, height: number, stride: number): Buffer {
  const header = Buffer.alloc(headerBytes);
  header.write("BM");
  const onePlaneOf24Bits = 0x180001;
  const fields = [headerBytes + stride * height, 0, headerBytes, 40, width, height, onePlaneOf24Bits];
  for (const [index, value] of fields.entries()) header.writeUInt32LE(value, 2 + 4 * index);
  return header;
}
