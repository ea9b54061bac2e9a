import { strToU8, zipSync } from "fflate";

type Parts = Record<string, string | Uint8Array>;

export function zipOf(parts: Parts, level: 0 | 1 | 6 = 6) {
  const files = Object.entries(parts).map(([name, part]) => [name, typeof part === "string" ? strToU8(part) : part]);
  return Buffer.from(zipSync(Object.fromEntries(files), { level }));
}

/** Each is a type and a target. Their ids are r1, r2 and so on. */
export function relations(...all: [string, string][]) {
  const items = all.map(([type, target], index) => {
    const mode = /^\w+:/.test(target) ? ' TargetMode="External"' : "";
    return `<Relationship Id="r${index + 1}" Type="http://schemas.example/relationships/${type}" Target="${target}"${mode}/>`;
  });
  return `<Relationships>${items.join("")}</Relationships>`;
}

export const run = (text: string) => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (text: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`;

/** `linked` are side parts under word/, by their type. */
export function docxParts(body: string, linked: Parts = {}): Parts {
  return {
    "_rels/.rels": relations(["officeDocument", "word/document.xml"]),
    "word/document.xml": `<?xml version="1.0"?><w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": relations(...Object.keys(linked).map((type) => [type, `${type}.part`]), [
      "hyperlink",
      "https://example.com/",
    ]),
    ...Object.fromEntries(Object.entries(linked).map(([type, part]) => [`word/${type}.part`, part])),
  };
}

/** Sheets by the attributes that name them, each as its rows, or as all that is in it if that has `sheetData`. */
export function xlsxParts(sheets: Record<string, string>, { strings = "", styles = "", properties = "" } = {}): Parts {
  const names = Object.keys(sheets).map((attributes, index) => `<sheet ${attributes} r:id="r${index + 1}"/>`);
  const rows = Object.values(sheets);
  return {
    "_rels/.rels": relations(["officeDocument", "/xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook><workbookPr ${properties}/><sheets>${names.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(
      ...rows.map((_, index) => ["worksheet", `sheet${index}.xml`]),
      ["sharedStrings", "strings.xml"],
      ["styles", "styles.xml"],
    ),
    "xl/strings.xml": `<sst>${strings}</sst>`,
    "xl/styles.xml": `<styleSheet>${styles}</styleSheet>`,
    ...Object.fromEntries(
      rows.map((all, index) => [
        `xl/sheet${index}.xml`,
        `<worksheet>${all.includes("<sheetData") ? all : `<sheetData>${all}</sheetData>`}</worksheet>`,
      ]),
    ),
  };
}

export const shape = (placeholder: string, ...paragraphs: string[]) =>
  `<p:sp><p:nvSpPr><p:nvPr><p:ph ${placeholder}/></p:nvPr></p:nvSpPr><p:txBody>${paragraphs.map((text) => `<a:p>${text.replace(/[^>]+$/, "<a:r><a:t>$&</a:t></a:r>")}</a:p>`).join("")}</p:txBody></p:sp>`;

/** The slides' files are numbered backwards, as after slides have been moved. */
export function pptxParts(slides: { shapes: string; notes?: string }[]): Parts {
  const nameOf = (index: number) => `slide${slides.length - index}.xml`;
  const ids = slides.map((_, index) => `<p:sldId r:id="r${index + 1}" id="${256 + index}"/>`);
  const parts = slides.flatMap(({ shapes, notes = "" }, index) => [
    [`ppt/slides/${nameOf(index)}`, `<p:sld>${shapes}</p:sld>`],
    [`ppt/slides/_rels/${nameOf(index)}.rels`, relations(["notesSlide", `../notes/${nameOf(index)}`])],
    [`ppt/notes/${nameOf(index)}`, `<p:notes>${shape("", notes)}<a:p><a:fld><a:t>7</a:t></a:fld></a:p></p:notes>`],
  ]);
  return {
    "_rels/.rels": relations(["officeDocument", "ppt/presentation.xml"]),
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${ids.join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relations(...slides.map((_, index) => ["slide", `slides/${nameOf(index)}`])),
    ...Object.fromEntries(parts),
  };
}

export function openDocumentOf(
  type: "text" | "spreadsheet" | "presentation",
  body: string,
  { styles = "", manifest = "", more = {} } = {},
) {
  const parts = {
    mimetype: `application/vnd.oasis.opendocument.${type}`,
    "content.xml": `<office:document-content>${styles}<office:body><office:${type}>${body}</office:${type}></office:body></office:document-content>`,
    "META-INF/manifest.xml": `<manifest:manifest>${manifest}</manifest:manifest>`,
    ...more,
  };
  return zipOf(parts, 0);
}

/** As much of Office's container as says that it holds a document with a password, or an old one. */
export function compoundFile(streamName: string, directorySector = 1) {
  const file = Buffer.alloc((directorySector + 2) * 512);
  file.write("d0cf11e0a1b11ae1", "hex");
  file.writeUInt16LE(9, 30);
  file.writeUInt32LE(directorySector, 48);
  file.write(streamName, (directorySector + 1) * 512 + 128, "utf16le");
  return file;
}
