import { damaged } from "../faults.ts";
import type { Input } from "../input.ts";
import { bitmapOf } from "./bitmap.ts";
import { paintOf } from "./paint.ts";
import { Pdf } from "./pdfium.ts";
import { isGarbled } from "./pictures.ts";
import { readWords } from "./words.ts";

const pixelsPerPoint = 200 / 72;
/** A page of any size gets between half and twice the pixels that A4 does. A till's long receipt keeps its width. */
const pixelCounts = { min: 2_000_000, max: 6_000_000, maxEdge: 16_000 };
const headerBytes = 54;

/** A page as a BMP, for OCR. Text that was read as text is left out, so that it is not read twice. */
export async function renderPage(input: Input, number: string): Promise<Buffer> {
  using pdf = await Pdf.open(input);
  const { calls } = pdf;
  const page = pdf.page(Number(number));
  if (!page) throw damaged();
  if (!isGarbled(readWords(pdf, page)))
    for (const object of paintOf(pdf, page).texts.keys()) calls.FPDFPageObj_SetIsActive(object, 0);
  const [width, height] = sizeOf(calls.FPDF_GetPageWidthF(page), calls.FPDF_GetPageHeightF(page));
  const view = { pageWidth: width, pageHeight: height, left: 0, top: 0, width, height, quarterTurns: 0 };
  const { pixels, stride } = bitmapOf(pdf, page, view);
  // PDFium's rows are a BMP's already: blue first, and padded to four bytes.
  const rows = Array.from({ length: height }, (_, row) => pixels.subarray(row * stride, (row + 1) * stride));
  return Buffer.concat([bmpHeader(width, height, stride), ...rows.reverse()]);
}

function sizeOf(width: number, height: number): [number, number] {
  const scaleFor = (count: number): number => Math.sqrt(count / (width * height));
  const wanted = Math.max(pixelsPerPoint, scaleFor(pixelCounts.min));
  const scale = Math.min(wanted, scaleFor(pixelCounts.max), pixelCounts.maxEdge / Math.max(width, height));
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
