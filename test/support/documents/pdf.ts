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
  resources?: string;
}

/** Draws a line of Helvetica. `top` is its baseline's distance from the top of a letter-sized page. */
export const line = (text: string, left = 72, top = 100, size = 11) =>
  `BT /Plain ${size} Tf ${left} ${792 - top} Td (${text.replace(/[()]/g, "\\$&")}) Tj ET\n`;

export const lines = (texts: string[], left = 72, top = 100, size = 11) =>
  texts.map((text, index) => line(text, left, top + index * size * 1.25, size));

/** Draws any text, each character half an em wide and an ideograph a whole one. Its glyphs are not those characters. */
export const glyphs = (text: string, left = 72, top = 100, size = 10) =>
  `BT /Any ${size} Tf ${left} ${792 - top} Td <${Buffer.from(text, "utf16le").swap16().toString("hex")}> Tj ET\n`;

/** Draws a line of Courier, whose characters are each 0.6 of `size` wide. */
export const typed = (text: string, left = 72, top = 100, size = 10) =>
  line(text, left, top, size).replace("/Plain", "/Typed");

/** Fills a rectangle. `colour` is red, green and blue, from 0 to 1. */
export const box = (left: number, top: number, width: number, height: number, colour = "0 0 0") =>
  `q ${colour} rg ${left} ${792 - top - height} ${width} ${height} re f Q\n`;

export const rule = (left: number, top: number, right: number, bottom = top) =>
  `q 0.5 w ${left} ${792 - top} m ${right} ${792 - bottom} l S Q\n`;

export const grid = (xs: number[], ys: number[]) =>
  [...xs.map((x) => rule(x, ys[0], x, ys.at(-1))), ...ys.map((y) => rule(xs[0], y, xs.at(-1)))].join("");

const simpleFonts = {
  Bold: "Helvetica-Bold",
  Typed: "Courier",
  Symbol: "Symbol",
  Dingbats: "ZapfDingbats",
  Wingdings: "Wingdings",
};
const wideFont = (encoding: string, toUnicode = "") =>
  `<< /Type /Font /Subtype /Type0 /BaseFont /Any /Encoding /${encoding} ${toUnicode} /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Any /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> /DW 500 /W [11904 40959 1000] >>] >>`;
const ownCodes = Array.from({ length: 0xa0 }, (_, high) => high.toString(16).padStart(2, "0")).map(
  (high) => `1 beginbfrange <${high}00> <${high}ff> <${high}00> endbfrange`,
);

/** A PDF with a table of cross-references, as a real one has. Its font has the ligature "fi" at code 1. */
export function pdfOf(pages: (PdfPage | string)[], catalogEntries = "", extraObjects: string[] = []) {
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalogEntries} >>`,
    "",
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [1 /fi] >> >>",
    // These are numbered from 4.
    ...extraObjects,
  ];
  const add = (object: string) => `${objects.push(object)} 0 R`;
  const stream = (packed: Buffer, entries = "") =>
    add(
      `<< ${entries} /Filter /FlateDecode /Length ${packed.length} >>\nstream\n${packed.toString("latin1")}\nendstream`,
    );
  const drawn = pages
    .map((page) => (typeof page === "string" ? page : page.content))
    .filter((content) => typeof content === "string")
    .join();
  const names = () => `/ToUnicode ${stream(deflateSync(`begincmap ${ownCodes.join(" ")} endcmap`))}`;
  const fonts = [
    ...Object.entries(simpleFonts).map(([name, base]) => [
      name,
      () => `<< /Type /Font /Subtype /Type1 /BaseFont /${base} >>`,
    ]),
    ["Any", () => wideFont("Identity-H", names())],
    ["Downwards", () => wideFont("Identity-V", names())],
    ["Nameless", () => wideFont("Identity-H")],
  ].flatMap(([name, font]) => (drawn.includes(`/${name} `) ? `/${name} ${add(font())}` : []));
  const kids = pages.map((page) => {
    const {
      content,
      picture,
      entries = "",
      resources: more = "",
    } = typeof page === "string" ? { content: page } : page;
    const image =
      picture &&
      stream(
        deflateSync(picture.pixels),
        `/Subtype /Image /Width ${picture.width} /Height ${picture.height} /ColorSpace /DeviceGray /BitsPerComponent 8`,
      );
    const resources = `<< /Font << /Plain 3 0 R ${fonts.join(" ")} >> ${more} ${image ? `/XObject << /Picture ${image} >>` : ""} >>`;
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

/** A PDF's pages over and over, each time with copies of their fonts and pictures. `pages` is such as "1-3,5". */
export async function repeated(file: Buffer, times: number, pages: string) {
  const { api, document } = await opened(file);
  const whole = api.FPDF_CreateNewDocument();
  for (let copy = 0; copy < times; copy++) api.FPDF_ImportPages(whole, document, pages, 0);
  const writer = api.PDFiumExt_OpenFileWriter();
  api.PDFiumExt_SaveAsCopy(whole, writer);
  const bytes = api.PDFiumExt_GetFileWriterSize(writer);
  const at = api.pdfium.wasmExports.malloc(bytes);
  api.PDFiumExt_GetFileWriterData(writer, at, bytes);
  return Buffer.from(api.pdfium.HEAPU8.subarray(at, at + bytes));
}

/** A picture of a page that has these lines, or of its top left corner. */
export async function printed(texts: string[], width = 1224, height = 1584): Promise<Grey> {
  const { api, document } = await opened(pdfOf([lines(texts, 30, height / 6, 18).join("")]));
  const page = api.FPDF_LoadPage(document, 0);
  const grey = 1;
  const bitmap = api.FPDFBitmap_CreateEx(width, height, grey, 0, 0);
  api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xffffffff);
  api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, 1224, 1584, 0, 0);
  const start = api.FPDFBitmap_GetBuffer(bitmap);
  return { width, height, pixels: Buffer.from(api.pdfium.HEAPU8.subarray(start, start + width * height)) };
}

/** A path for each letter, as a drawing program leaves a text that it has turned into outlines. */
export async function outlined(text: string, left: number, top: number, size: number) {
  const { api, document } = await opened(pdfOf([line(text)]));
  const font = api.FPDFTextObj_GetFont(api.FPDFPage_GetObject(api.FPDF_LoadPage(document, 0), 0));
  const room = api.pdfium.wasmExports.malloc(8);
  const float = (index) => api.pdfium.HEAPF32[room / 4 + index];
  let pen = left;
  return [...text].flatMap((letter) => {
    const path = api.FPDFFont_GetGlyphPath(font, letter.charCodeAt(0), 1);
    let curvePoints = 0;
    const steps = Array.from({ length: path && api.FPDFGlyphPath_CountGlyphSegments(path) }, (_, index) => {
      const segment = api.FPDFGlyphPath_GetGlyphPathSegment(path, index);
      const operator = "lcm"[api.FPDFPathSegment_GetType(segment)];
      api.FPDFPathSegment_GetPoint(segment, room, room + 4);
      const point = [pen + size * float(0), 792 - top + size * float(1)].map((value) => value.toFixed(2)).join(" ");
      return operator === "c" && ++curvePoints % 3 > 0 ? point : `${point} ${operator}`;
    });
    api.FPDFFont_GetGlyphWidth(font, letter.charCodeAt(0), size, room);
    pen += float(0);
    return steps.length > 0 ? steps.join(" ") : [];
  });
}

/** A page that is only a picture of these lines, and whatever is drawn over it. */
export async function scanned(texts: string[], over = ""): Promise<PdfPage> {
  return { picture: await printed(texts), content: `q 612 0 0 792 0 0 cm /Picture Do Q\n${over}` };
}
