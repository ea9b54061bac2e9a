// What Word, Excel and PowerPoint share: DrawingML's text, tables, pictures, charts and diagrams.
import type { Output } from "../output.ts";
import { despiteDamage, type Package, type Relation, targetOf, targetsOf } from "./package.ts";
import type { Visitor } from "./xml.ts";

const emusPerInch = 914_400;

/** A picture that takes a third of a page may well be a page. */
export const minScanSquareInches = 30;

/** The same content a second time, for older programs. */
const fallback = "Fallback";

export function pictures(relations: Relation[], output: Output): Visitor {
  let [name, squareInches] = ["", 0];
  const measure = ({ cx, cy }: Record<string, string | undefined>): void => {
    if (cx) squareInches = (Number(cx) * Number(cy)) / emusPerInch ** 2;
  };
  const describe = ({ descr }: Record<string, string | undefined>): void => {
    if (descr?.trim()) output.text(` ${descr.trim()} `, { aside: "Picture" });
  };
  return {
    skip: [fallback],
    open: {
      extent: measure,
      ext: measure,
      docPr: describe,
      cNvPr: (attributes, parents) => parents.at(-2) === "pic" && !parents.includes("drawing") && describe(attributes),
      blip: ({ embed }) => (name = targetOf(relations, embed)),
      imagedata: ({ id }, parents) =>
        id && !parents.includes("object") && output.picture({ name: targetOf(relations, id), role: "figure" }),
    },
    close: {
      pic: () => {
        if (name) output.picture({ name, role: squareInches >= minScanSquareInches ? "scan" : "figure" });
        name = "";
      },
    },
  };
}

export function drawingText(output: Output): Visitor {
  return {
    skip: [fallback],
    open: { br: () => output.text("\n"), tbl: () => output.startTable() },
    close: {
      p: () => output.endParagraph({ isLast: true }),
      tc: () => output.endCell(),
      tr: () => output.endRow(),
      tbl: () => output.endTable(),
    },
    text: (text, parents) => parents.at(-1) === "t" && output.text(text),
  };
}

/** Writes the charts and diagrams that a part links to, and warns of the files inside it. */
export async function writeAttached(zip: Package, relations: Relation[], output: Output): Promise<void> {
  for (const name of targetsOf(relations, "chart")) {
    await despiteDamage("A chart", output, () => writeChart(zip, name, output));
  }
  for (const name of targetsOf(relations, "diagramData")) {
    await despiteDamage("A diagram", output, () => zip.visit(name, drawingText(output)));
  }
  if (targetsOf(relations, "oleObject", "package", "aFChunk", "subDocument", "chartEx").length > 0) {
    output.lose("unreadContent", "The document holds embedded files or objects, which were not read.");
  }
}

/** A chart is its titles, and a table with a row for each series. */
async function writeChart(zip: Package, name: string, output: Output): Promise<void> {
  const categories: string[] = [];
  const series: string[][] = [];
  let column = 0;
  await zip.visit(name, {
    open: { ser: () => series.push([]), pt: ({ idx }) => (column = Number(idx) + 1) },
    close: { p: () => output.endParagraph() },
    text(text, parents) {
      const row = series.at(-1);
      if (parents.at(-1) === "t") output.text(text);
      if (parents.at(-1) !== "v" || !row || !parents.includes("ser")) return;
      const isCategory = parents.includes("cat") || parents.includes("xVal");
      if (isCategory && series.length > 1) return;
      const [cells, at] = [isCategory ? categories : row, parents.includes("tx") ? 0 : column];
      cells[at] = (cells[at] ?? "") + text;
    },
  });
  categories[0] = "Chart";
  output.startTable();
  for (const row of [categories, ...series]) {
    row.forEach((text, at) => void output.cell(text, { column: at }));
    output.endRow();
  }
  output.endTable();
}
