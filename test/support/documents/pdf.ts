import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { init } from "@embedpdf/pdfium";

export interface Grey {
  width: number;
  height: number;
  pixels: Buffer;
}

interface PdfPage {
  /** Drawing operators, or those already deflated. */
  content: string | Buffer;
  /** Drawn by `/Picture Do`. */
  picture?: Grey;
  /** More entries for the page's dictionary. */
  entries?: string;
}

/** Draws a line of Helvetica. `top` is its baseline's distance from the top of a letter-sized page. */
export const line = (text: string, left = 72, top = 100, size = 11) =>
  `BT /Plain ${size} Tf ${left} ${792 - top} Td (${text.replace(/[()]/g, "\\$&")}) Tj ET\n`;

export const lines = (texts: string[], left = 72, top = 100, size = 11) =>
  texts.map((text, index) => line(text, left, top + index * size * 1.25, size));

/** A PDF with a table of cross-references, as a real one has. Its font has the ligature "fi" at code 1. */
export function pdfOf(pages: (PdfPage | string)[], catalogEntries = "") {
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalogEntries} >>`,
    "",
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [1 /fi] >> >>",
  ];
  const add = (object: string) => `${objects.push(object)} 0 R`;
  const stream = (packed: Buffer, entries = "") =>
    add(
      `<< ${entries} /Filter /FlateDecode /Length ${packed.length} >>\nstream\n${packed.toString("latin1")}\nendstream`,
    );
  const kids = pages.map((page) => {
    const { content, picture, entries = "" } = typeof page === "string" ? { content: page } : page;
    const image =
      picture &&
      stream(
        deflateSync(picture.pixels),
        `/Subtype /Image /Width ${picture.width} /Height ${picture.height} /ColorSpace /DeviceGray /BitsPerComponent 8`,
      );
    const resources = `<< /Font << /Plain 3 0 R >> ${image ? `/XObject << /Picture ${image} >>` : ""} >>`;
    const contents = stream(typeof content === "string" ? deflateSync(Buffer.from(content, "latin1")) : content);
    return add(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources ${resources} /Contents ${contents} ${entries} >>`,
    );
  });
  objects[1] = `<< /Type /Pages /Kids [${kids.join(" ")}] /Count ${kids.length} >>`;

  let file = "%PDF-1.7\n";
  const offsets = objects.map((object, index) => {
    const entry = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const size = objects.length + 1;
  const trailer = `trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(`${file}xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}${trailer}`, "latin1");
}

let loading: ReturnType<typeof init> | undefined;

async function opened(file: Buffer) {
  loading ??= init({ wasmBinary: readFileSync(fileURLToPath(import.meta.resolve("@embedpdf/pdfium/pdfium.wasm"))) });
  const api = await loading;
  api.PDFiumExt_Init();
  const at = api.pdfium.wasmExports.malloc(file.length);
  api.pdfium.HEAPU8.set(file, at);
  return { api, document: api.FPDF_LoadMemDocument(at, file.length, "") };
}

/** A PDF's pages over and over, each time with copies of their fonts and pictures. */
export async function repeated(file: Buffer, times: number) {
  const { api, document } = await opened(file);
  const whole = api.FPDF_CreateNewDocument();
  for (let copy = 0; copy < times; copy++) api.FPDF_ImportPagesByIndex(whole, document, 0, 0, 0);
  const writer = api.PDFiumExt_OpenFileWriter();
  api.PDFiumExt_SaveAsCopy(whole, writer);
  const bytes = api.PDFiumExt_GetFileWriterSize(writer);
  const at = api.pdfium.wasmExports.malloc(bytes);
  api.PDFiumExt_GetFileWriterData(writer, at, bytes);
  return Buffer.from(api.pdfium.HEAPU8.subarray(at, at + bytes));
}

/** A picture of a page that has these lines. */
export async function printed(texts: string[]): Promise<Grey> {
  const { api, document } = await opened(pdfOf([lines(texts, 72, 200, 18).join("")]));
  const page = api.FPDF_LoadPage(document, 0);
  const [width, height, grey] = [1224, 1584, 1];
  const bitmap = api.FPDFBitmap_CreateEx(width, height, grey, 0, 0);
  api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xffffffff);
  api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0);
  const start = api.FPDFBitmap_GetBuffer(bitmap);
  return { width, height, pixels: Buffer.from(api.pdfium.HEAPU8.subarray(start, start + width * height)) };
}

/** A page that is only a picture of these lines, and whatever is drawn over it. */
export async function scanned(texts: string[], over = ""): Promise<PdfPage> {
  return { picture: await printed(texts), content: `q 612 0 0 792 0 0 cm /Picture Do Q\n${over}` };
}
