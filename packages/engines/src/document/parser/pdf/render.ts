import type { Pixels } from "@mediabus/media/image/pixels";
import { boundsOf, heightOf, meets, widthOf } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";
import { damaged } from "../faults.ts";
import type { Input } from "../input.ts";
import { bitmapOf, type View } from "./bitmap.ts";
import { type Paint, paintOf } from "./paint.ts";
import { Pdf } from "./pdfium.ts";
import { isGarbled } from "./pictures.ts";
import { readWords } from "./words.ts";

const pixelsPerPoint = { least: 200 / 72, drawn: 300 / 72, most: 400 / 72 };
/** A page of any size gets between half and twice the pixels that A4 does. A till's long receipt keeps its width. */
const pixelCounts = { min: 2_000_000, max: 6_000_000, maxEdge: 16_000 };
/** In points. Print and codes are found better with some room around them. */
const border = 6;

/**
 * A page, or a box on it, as a reader sees it. `name` has its number, and then the box. Text that was read as text is
 * left out, so that it is not read twice.
 */
export async function renderPart(input: Input, name: string): Promise<Pixels> {
  using pdf = await Pdf.open(input);
  const [number = 0, left, top = 0, right = 0, bottom = 0] = name.split(" ").map(Number);
  const page = pdf.page(number);
  if (!page) throw damaged();
  const paint = paintOf(pdf, page);
  if (left !== undefined || !isGarbled(readWords(pdf, page)))
    for (const object of paint.texts.keys()) pdf.calls.FPDFPageObj_SetIsActive(object, 0);
  const view = left === undefined ? wholeView(pdf, page) : viewOf({ left, top, right, bottom }, pdf, page, paint);
  // Then no row is padded.
  const { width, height, pixels } = bitmapOf(pdf, page, { ...view, width: 4 * Math.ceil(view.width / 4) });
  return { width, height, data: pixels };
}

function wholeView(pdf: Pdf, page: number): View {
  const area = pdf.calls.FPDF_GetPageWidthF(page) * pdf.calls.FPDF_GetPageHeightF(page);
  const scale = Math.max(pixelsPerPoint.least, Math.sqrt(pixelCounts.min / area));
  const size = sizeAt(
    withinLimits(scale, pdf.calls.FPDF_GetPageWidthF(page), pdf.calls.FPDF_GetPageHeightF(page)),
    pdf,
    page,
  );
  return { ...size, left: 0, top: 0, width: size.pageWidth, height: size.pageHeight, quarterTurns: 0 };
}

/** As fine as the pictures in it are. */
function viewOf(box: Box, pdf: Pdf, page: number, { images, bounds }: Paint): View {
  const { calls, scratch } = pdf;
  const finest = images
    .filter((image) => meets(image, box))
    .reduce((most, image) => {
      calls.FPDFImageObj_GetImagePixelSize(image.object, scratch, scratch + 4);
      return Math.max(most, Math.sqrt((pdf.integer(0) * pdf.integer(1)) / (widthOf(image) * heightOf(image))));
    }, 0);
  const [left, right] = [Math.max(box.left, bounds.left) - border, Math.min(box.right, bounds.right) + border];
  const [top, bottom] = [Math.max(box.top, bounds.top) - border, Math.min(box.bottom, bounds.bottom) + border];
  const wanted = Math.min(Math.max(finest || pixelsPerPoint.drawn, pixelsPerPoint.least), pixelsPerPoint.most);
  const size = sizeAt(withinLimits(wanted, right - left, bottom - top), pdf, page);
  // The page may be turned.
  const corner = (x: number, y: number): Box => {
    calls.FPDF_PageToDevice(page, 0, 0, size.pageWidth, size.pageHeight, 0, x, -y, scratch, scratch + 4);
    const [across, down] = [pdf.integer(0) | 0, pdf.integer(1) | 0];
    return { left: across, right: across, top: down, bottom: down };
  };
  const place = boundsOf([corner(left, top), corner(right, bottom)]);
  return { ...size, ...place, width: widthOf(place) + 1, height: heightOf(place) + 1, quarterTurns: 0 };
}

function withinLimits(scale: number, width: number, height: number): number {
  return Math.min(scale, Math.sqrt(pixelCounts.max / (width * height)), pixelCounts.maxEdge / Math.max(width, height));
}

function sizeAt(scale: number, { calls }: Pdf, page: number): Pick<View, "pageWidth" | "pageHeight"> {
  return {
    pageWidth: Math.ceil(calls.FPDF_GetPageWidthF(page) * scale),
    pageHeight: Math.ceil(calls.FPDF_GetPageHeightF(page) * scale),
  };
}
