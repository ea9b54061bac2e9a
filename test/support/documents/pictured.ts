import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { prepareZXingModule, writeBarcode } from "zxing-wasm/writer";
import { greyPng } from "../pictures.ts";
import { docxParts, openDocumentOf, paragraph, pptxParts, relations, shape, xlsxParts, zipOf } from "./office.ts";
import { type Grey, line, pdfOf } from "./pdf.ts";

interface Shown {
  /** Its width. */
  inches?: number;
  description?: string;
  /** The share of its height that is cut off below. */
  cropped?: number;
}

const heightOf = ({ width, height }: Grey, { inches = 3, cropped = 0 }: Shown) =>
  (inches * height * (1 - cropped)) / width;
const emus = (picture: Grey, shown: Shown) =>
  `cx="${(shown.inches ?? 3) * 914_400}" cy="${Math.round(heightOf(picture, shown) * 914_400)}"`;
const blip = ({ cropped = 0 }: Shown, id = "r1") =>
  `<pic:blipFill><a:blip r:embed="${id}"/><a:srcRect b="${cropped * 100_000}"/></pic:blipFill>`;

/** A paragraph with the picture that `docxParts` is given first. */
export const wordPicture = (picture: Grey, shown: Shown = {}) =>
  `<w:p><w:r><w:drawing><wp:inline><wp:extent ${emus(picture, shown)}/><wp:docPr descr="${shown.description ?? ""}"/><pic:pic>${blip(shown)}</pic:pic></wp:inline></w:drawing></w:r></w:p>`;

export const pdfPicture = (picture: Grey, shown: Shown = {}, top = 320) => {
  const [width, height] = [72 * (shown.inches ?? 3), 72 * heightOf(picture, shown)];
  return `q ${width} 0 0 ${height} 72 ${792 - top - height} cm /Picture Do Q\n`;
};

const slideShape = (text: string, top: number) =>
  shape("", text).replace(
    "<p:txBody>",
    `<p:spPr><a:xfrm><a:off x="0" y="${top}"/><a:ext cx="9" cy="9"/></a:xfrm></p:spPr>$&`,
  );

export const [before, after] = ["Our bank details follow", "With thanks from the club"];

/** In each format, a document that has a picture after a line of text, and before another where it can. */
export const pictured: Record<string, (picture: Grey, shown?: Shown) => Buffer | string> = {
  PDF: (picture, shown = {}) =>
    pdfOf([{ picture, content: line(before, 72, 300) + pdfPicture(picture, shown) + line(after, 72, 600) }]),
  DOCX: (picture, shown = {}) =>
    zipOf(docxParts(paragraph(before) + wordPicture(picture, shown) + paragraph(after), { image: greyPng(picture) })),
  PPTX: (picture, shown = {}) =>
    zipOf({
      ...pptxParts([
        {
          shapes: `${slideShape(before, 0)}${slideShape(after, 6e6)}<p:pic>${blip(shown)}<p:spPr><a:xfrm><a:off x="0" y="99"/><a:ext ${emus(picture, shown)}/></a:xfrm></p:spPr></p:pic>`,
        },
      ]),
      "ppt/slides/_rels/slide1.xml.rels": relations(["image", "a.png"]),
      "ppt/slides/a.png": greyPng(picture),
    }),
  XLSX: (picture, shown = {}) =>
    zipOf({
      ...xlsxParts({
        'name="A"': `<row><c t="str"><v>${before}</v></c></row>`,
        'name="B"': `<row><c t="str"><v>${after}</v></c></row>`,
      }),
      "xl/_rels/sheet0.xml.rels": relations(["drawing", "drawing.xml"]),
      "xl/drawing.xml": `<wsDr><oneCellAnchor><ext ${emus(picture, shown)}/><pic>${blip(shown)}</pic></oneCellAnchor></wsDr>`,
      "xl/_rels/drawing.xml.rels": relations(["image", "a.png"]),
      "xl/a.png": greyPng(picture),
    }),
  ODT: (picture, shown = {}) =>
    openDocumentOf(
      "text",
      `<text:p>${before}<draw:frame draw:style-name="f" svg:width="${shown.inches ?? 3}in" svg:height="${heightOf(picture, shown)}in"><draw:image xlink:href="a.png"/></draw:frame></text:p><text:p>${after}</text:p>`,
      {
        styles: `<office:automatic-styles><style:style style:family="graphic" style:name="f"><style:graphic-properties fo:clip="rect(0in, 0in, ${((shown.cropped ?? 0) * picture.height) / 96}in, 0in)"/></style:style></office:automatic-styles>`,
        more: { "a.png": greyPng(picture) },
      },
    ),
  RTF(picture, { inches = 3, cropped = 0 } = {}) {
    const twips = Math.round(1440 * heightOf(picture, { inches }));
    const digits = greyPng(picture)
      .toString("hex")
      .replace(/.{128}/g, "$&\r\n");
    return `{\\rtf1 ${before}\\par{\\pict\\pngblip\\picwgoal${inches * 1440}\\pichgoal${twips}\\piccropb${Math.round(cropped * twips)} ${digits}}\\par ${after}}`;
  },
  HTML: (picture, shown = {}) =>
    `<p>${before}<p><img src="data:image/png;base64,${greyPng(picture).toString("base64")}" width="${96 * (shown.inches ?? 3)}" height="${Math.round(96 * heightOf(picture, shown))}"><p>${after}`,
};

/** With a pixel for each module. */
export async function codeOf(text: string, format: "QRCode" | "Code128" = "QRCode"): Promise<Grey> {
  const wasmBinary = readFileSync(fileURLToPath(import.meta.resolve("zxing-wasm/writer/zxing_writer.wasm"))).buffer;
  prepareZXingModule({ overrides: { wasmBinary } });
  const { width, height, data } = (await writeBarcode(text, { format })).symbol;
  return { width, height, pixels: Buffer.from(data) };
}

/** Each pixel as a square of that many, with a white border. */
export function enlarged({ width, height, pixels }: Grey, times: number, border = 4): Grey {
  const [wide, high] = [width, height].map((count) => (count + 2 * border) * times);
  const levels = Array.from({ length: wide * high }, (_, at) => {
    const [x, y] = [at % wide, Math.floor(at / wide)].map((place) => Math.floor(place / times) - border);
    return x >= 0 && x < width ? (pixels[y * width + x] ?? 255) : 255;
  });
  return { width: wide, height: high, pixels: Buffer.from(levels) };
}
