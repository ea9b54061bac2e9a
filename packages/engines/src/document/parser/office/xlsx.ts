import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { numberStyle } from "./cell-value.ts";
import { drawingText, pictures, writeAttached } from "./drawings.ts";
import { despiteDamage, Package, targetOf, targetsOf } from "./package.ts";
import { type Attributes, together, type Visitor } from "./xml.ts";

/** What the cells of all sheets refer to by number. */
interface Shared {
  strings: string[];
  styles: ((value: number) => string)[];
}

/** Readings of Japanese names, which repeat the name. */
const phonetics = "rPh";

export async function parseXlsx(input: Input, output: Output): Promise<void> {
  const zip = await Package.open(input);
  const { name, relations } = await zip.mainPart();
  const sheets: Attributes[] = [];
  let startsIn1904 = false;
  await zip.visit(name, {
    skip: ["extLst"],
    open: {
      sheet: (sheet) => sheets.push(sheet),
      workbookPr: ({ date1904 = "" }) => (startsIn1904 = /^(1|true)$/.test(date1904)),
    },
  });

  const shared: Shared = { strings: [], styles: [] };
  for (const part of targetsOf(relations, "sharedStrings")) {
    await despiteDamage("The workbook", output, () => zip.visit(part, strings(shared.strings)));
  }
  for (const part of targetsOf(relations, "styles")) {
    await despiteDamage("The workbook's formatting", output, () => zip.visit(part, styles(shared, startsIn1904)));
  }

  for (const page of output.wantedPages(sheets.length)) {
    const { id, name: title, state = "visible" } = sheets[page - 1] ?? {};
    output.startPage(page, `${title}${state === "visible" ? "" : " (hidden)"}`);
    await despiteDamage(`Sheet ${page}`, output, () => writeSheet(zip, targetOf(relations, id), shared, output));
  }
}

async function writeSheet(zip: Package, name: string, shared: Shared, output: Output): Promise<void> {
  await zip.visit(name, cells(shared, output));
  const relations = await zip.relationsOf(name);
  await writeAttached(zip, relations, output);
  for (const part of targetsOf(relations, "comments")) {
    await zip.visit(part, {
      skip: [phonetics],
      open: { comment: ({ ref }) => output.text(`Comment on ${ref}: `) },
      close: { comment: () => output.endParagraph() },
      text: drawingText(output).text,
    });
  }
  for (const part of targetsOf(relations, "drawing")) {
    const drawn = await zip.relationsOf(part);
    await zip.visit(part, together(drawingText(output), pictures(drawn, output)));
    await writeAttached(zip, drawn, output);
  }
}

function strings(all: string[]): Visitor {
  let string = "";
  return {
    skip: [phonetics],
    open: { si: () => (string = "") },
    close: { si: () => all.push(string) },
    text(text, parents) {
      if (parents.at(-1) === "t") string += text;
    },
  };
}

function styles(shared: Shared, startsIn1904: boolean): Visitor {
  const codes = new Map<string | undefined, string | undefined>();
  return {
    skip: ["cellStyleXfs", "dxfs"],
    open: {
      numFmt: ({ numFmtId, formatCode }) => codes.set(numFmtId, formatCode),
      xf: ({ numFmtId }) => shared.styles.push(numberStyle(Number(numFmtId), codes.get(numFmtId), startsIn1904)),
    },
  };
}

function cells(shared: Shared, output: Output): Visitor {
  let cell: Attributes = {};
  let [column, value, formula] = [0, "", ""];
  return {
    skip: [phonetics, "extLst"],
    open: {
      sheetData: () => output.startTable(),
      row: () => (column = 0),
      c: (attributes) => {
        [cell, value, formula] = [attributes, "", ""];
        column = columnOf(cell.r) || column + 1;
      },
    },
    close: {
      // No formula is run. One that a program wrote without its result is shown as it stands.
      c: () =>
        output.cell(value ? shown(value, cell, shared) : formula && cell.t !== "str" ? `=${formula}` : "", { column }),
      row: () => output.endRow(),
      sheetData: () => output.endTable(),
    },
    text(text, parents) {
      const element = parents.at(-1);
      if (element === "v" || element === "t") value += text;
      if (element === "f") formula += text;
    },
  };
}

function shown(value: string, { t: type = "n", s: style = "0" }: Attributes, shared: Shared): string {
  if (type === "b") return value === "1" ? "TRUE" : "FALSE";
  if (type === "n" && Number.isFinite(Number(value))) return shared.styles[Number(style)]?.(Number(value)) ?? value;
  const text = type === "s" ? (shared.strings[Number(value)] ?? "") : value;
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** 28 for `AB7`. */
function columnOf(reference = ""): number {
  return [...(/^[A-Z]*/.exec(reference)?.[0] ?? "")].reduce(
    (column, letter) => column * 26 + letter.charCodeAt(0) - 64,
    0,
  );
}
