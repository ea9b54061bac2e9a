// One document, as each format would store it.
import { docxParts, openDocumentOf, pptxParts, relations, xlsxParts, zipOf } from "./office.ts";

export const marks = ["plain", "struck", "raised", "lowered", "white", "blackedOut", "linked"] as const;
export const address = "https://example.com/";

type Run = { text: string; mark: (typeof marks)[number] };
/** `from` is the cell that covers this place, which may be itself. */
type Place = { from: { runs: Run[]; row: number; column: number; rows: number; columns: number } };
export type Marked = { paragraphs: Run[][]; grid: Place[][] };

const xml = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const each = (items, write) => items.map(write).join("");
const cells = (grid, write, before, after) =>
  each(grid, (places, row) => {
    const all = each(places, ({ from }, column) =>
      write(from, { isTop: from.row === row, isLeft: from.column === column, row, column }),
    );
    return (typeof before === "function" ? before(places, row) : before) + all + after;
  });

function docx({ paragraphs, grid }: Marked) {
  const looks = {
    struck: "<w:strike/>",
    raised: '<w:vertAlign w:val="superscript"/>',
    lowered: '<w:vertAlign w:val="subscript"/>',
    white: '<w:color w:val="FFFFFF"/>',
    blackedOut: '<w:highlight w:val="black"/>',
  };
  const run = ({ text, mark }) => {
    const plain = `<w:r><w:rPr>${looks[mark] ?? ""}</w:rPr><w:t>${xml(text)}</w:t></w:r>`;
    return mark === "linked" ? `<w:hyperlink r:id="r1">${plain}</w:hyperlink>` : plain;
  };
  const paragraph = (runs) => `<w:p>${each(runs, run)}</w:p>`;
  const cell = ({ runs, rows, columns }, { isTop, isLeft }) => {
    const merge = rows > 1 ? `<w:vMerge${isTop ? ' w:val="restart"' : ""}/>` : "";
    return isLeft
      ? `<w:tc><w:tcPr><w:gridSpan w:val="${columns}"/>${merge}</w:tcPr>${paragraph(isTop ? runs : [])}</w:tc>`
      : "";
  };
  return zipOf(docxParts(`${each(paragraphs, paragraph)}<w:tbl>${cells(grid, cell, "<w:tr>", "</w:tr>")}</w:tbl>`), 0);
}

function pptx({ paragraphs, grid }: Marked) {
  const colour = (name, value) => `<a:${name}><a:srgbClr val="${value}"/></a:${name}>`;
  const attributes = { struck: 'strike="sngStrike"', raised: 'baseline="30000"', lowered: 'baseline="-25000"' };
  const children = {
    white: colour("solidFill", "FFFFFF"),
    blackedOut: colour("solidFill", "000000") + colour("highlight", "000000"),
    linked: '<a:hlinkClick r:id="r1"/>',
  };
  const run = ({ text, mark }) =>
    `<a:r><a:rPr ${attributes[mark] ?? ""}>${children[mark] ?? ""}</a:rPr><a:t>${xml(text)}</a:t></a:r>`;
  const paragraph = (runs) => `<a:p>${each(runs, run)}</a:p>`;
  const cell = ({ runs, rows, columns }, { isTop, isLeft }) =>
    isTop && isLeft
      ? `<a:tc gridSpan="${columns}" rowSpan="${rows}"><a:txBody>${paragraph(runs)}</a:txBody></a:tc>`
      : `<a:tc hMerge="${Number(!isLeft)}" vMerge="${Number(!isTop)}"/>`;
  const frame = (top) => `<a:off x="0" y="${top}"/><a:ext cx="100" cy="100"/>`;
  const shapes = `<p:sp><p:spPr><a:xfrm>${frame(0)}</a:xfrm></p:spPr><p:txBody>${each(paragraphs, paragraph)}</p:txBody></p:sp>
    <p:graphicFrame><p:xfrm>${frame(200)}</p:xfrm><a:tbl><a:tblPr/>${cells(grid, cell, "<a:tr>", "</a:tr>")}</a:tbl></p:graphicFrame>`;
  return zipOf(
    { ...pptxParts([{ shapes }]), "ppt/slides/_rels/slide1.xml.rels": relations(["hyperlink", address]) },
    0,
  );
}

/** A sheet has no paragraphs, and a link or a ground only for a whole cell. */
function xlsx({ grid }: Marked) {
  const looks = {
    struck: "<strike/>",
    raised: '<vertAlign val="superscript"/>',
    lowered: '<vertAlign val="subscript"/>',
    white: '<color rgb="FFFFFFFF"/>',
  };
  const name = (row, column) => `${"ABCDEFGH"[column]}${row + 1}`;
  const run = ({ text, mark }) => `<r><rPr>${looks[mark] ?? ""}</rPr><t>${xml(text)}</t></r>`;
  const cell = ({ runs }, { isTop, isLeft, row, column }) =>
    isTop && isLeft ? `<c r="${name(row, column)}" t="inlineStr"><is>${each(runs, run)}</is></c>` : "";
  const merge = ({ row, column, rows, columns }, { isTop, isLeft }) =>
    isTop && isLeft ? `<mergeCell ref="${name(row, column)}:${name(row + rows - 1, column + columns - 1)}"/>` : "";
  const sheet = `<sheetData>${cells(grid, cell, "<row>", "</row>")}</sheetData><mergeCells>${cells(grid, merge, "", "")}</mergeCells>`;
  return zipOf(xlsxParts({ 'name="A"': sheet }), 0);
}

function openDocument(type, { paragraphs, grid }: Marked) {
  const looks = {
    struck: 'style:text-line-through-style="solid"',
    raised: 'style:text-position="super 58%"',
    lowered: 'style:text-position="-33% 58%"',
    white: 'fo:color="#ffffff"',
    blackedOut: 'fo:color="#000000" fo:background-color="#000000"',
  };
  const style = ([name, look]) =>
    `<style:style style:name="${name}" style:family="text"><style:text-properties ${look}/></style:style>`;
  const run = ({ text, mark }) =>
    mark === "linked"
      ? `<text:a xlink:href="${address}">${xml(text)}</text:a>`
      : `<text:span text:style-name="${mark}">${xml(text)}</text:span>`;
  const paragraph = (runs) => `<text:p>${each(runs, run)}</text:p>`;
  const cell = ({ runs, rows, columns }, { isTop, isLeft }) =>
    isTop && isLeft
      ? `<table:table-cell table:number-columns-spanned="${columns}" table:number-rows-spanned="${rows}">${paragraph(runs)}</table:table-cell>`
      : "<table:covered-table-cell/>";
  const [prose, table] = [
    each(paragraphs, paragraph),
    `<table:table table:name="A">${cells(grid, cell, "<table:table-row>", "</table:table-row>")}</table:table>`,
  ];
  const frame = (top, content) =>
    `<draw:frame svg:x="0in" svg:y="${top}in" svg:width="1in" svg:height="1in">${content}</draw:frame>`;
  const bodies = {
    text: prose + table,
    spreadsheet: table,
    presentation: `<draw:page>${frame(0, `<draw:text-box>${prose}</draw:text-box>`)}${frame(2, table)}</draw:page>`,
  };
  return openDocumentOf(type, bodies[type], {
    styles: `<office:automatic-styles>${each(Object.entries(looks), style)}</office:automatic-styles>`,
  });
}

function rtf({ paragraphs, grid }: Marked) {
  const looks = { struck: "\\strike", raised: "\\super", lowered: "\\sub", white: "\\cf2", blackedOut: "\\highlight1" };
  const escaped = (text) => text.replace(/[\\{}]/g, "\\$&").replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0)}?`);
  const run = ({ text, mark }) =>
    mark === "linked"
      ? `{\\field{\\*\\fldinst HYPERLINK "${address}"}{\\fldrslt ${escaped(text)}}}`
      : `{\\plain${looks[mark] ?? ""} ${escaped(text)}}`;
  const definitions = (places, row) =>
    `\\trowd${each(places, ({ from }, column) => `${from.row < row ? "\\clvmrg" : ""}${from.column < column ? "\\clmrg" : ""}\\cellx${1000 * (column + 1)}`)}\\pard\\intbl `;
  const cell = ({ runs }, { isTop, isLeft }) => `${isTop && isLeft ? each(runs, run) : ""}\\cell `;
  const colours = "{\\colortbl;\\red0\\green0\\blue0;\\red255\\green255\\blue255;}";
  return `{\\rtf1${colours}${each(paragraphs, (runs) => `${each(runs, run)}\\par `)}${cells(grid, cell, definitions, "\\row ")}}`;
}

function html({ paragraphs, grid }: Marked) {
  const styles = `.struck { text-decoration: line-through } .raised { vertical-align: super } .lowered { vertical-align: sub }
    .white { color: #fff } .blackedOut { background: black }`;
  const run = ({ text, mark }) =>
    mark === "linked" ? `<a href="${address}">${xml(text)}</a>` : `<span class="${mark}">${xml(text)}</span>`;
  const cell = ({ runs, rows, columns }, { isTop, isLeft }) =>
    isTop && isLeft ? `<td colspan=${columns} rowspan=${rows}>${each(runs, run)}` : "";
  return `<!doctype html><style>${styles}</style>${each(paragraphs, (runs) => `<p>${each(runs, run)}`)}<table>${cells(grid, cell, "<tr>", "")}</table>`;
}

function csv({ grid }: Marked) {
  const field = ({ from }) => `"${each(from.runs, ({ text }) => text).replaceAll('"', '""')}"`;
  return `sep=,\n${each(grid, (places) => `${places.map(field).join(",")}\r\n`)}`;
}

/** With the heading that we give it, and what it cannot hold. */
export const formats = {
  docx: { write: docx },
  pptx: { write: pptx, title: "Slide 1" },
  xlsx: { write: xlsx, title: "A", lacks: ["paragraphs", "blackedOut", "linked"] },
  odt: { write: (marked) => openDocument("text", marked) },
  odp: { write: (marked) => openDocument("presentation", marked), title: "Slide 1" },
  ods: { write: (marked) => openDocument("spreadsheet", marked), title: "A", lacks: ["paragraphs"] },
  rtf: { write: rtf },
  html: { write: html },
  csv: { write: csv, lacks: ["paragraphs", "merges", ...marks.slice(1)] },
};

/** A grid from its cells in the order of reading. A span that has no room is made smaller. */
export function gridOf(
  width: number,
  height: number,
  given: { runs: Run[]; rows: number; columns: number }[],
): Place[][] {
  const grid = Array.from({ length: height }, () => Array(width).fill(undefined));
  let next = 0;
  for (const [row, places] of grid.entries()) {
    for (const column of places.keys()) {
      if (places[column]) continue;
      const cell = given[next++ % given.length];
      const taken = places.findIndex((place, at) => place && at > column);
      const columns = Math.min(cell.columns, (taken < 0 ? width : taken) - column);
      const from = { runs: cell.runs, row, column, rows: Math.min(cell.rows, height - row), columns };
      for (const covered of grid.slice(row, row + from.rows)) covered.fill({ from }, column, column + columns);
    }
  }
  return grid;
}
