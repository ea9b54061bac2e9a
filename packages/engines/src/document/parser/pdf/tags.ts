import type { DeclaredCell } from "../../../layout/page.ts";
import type { Pdf } from "./pdfium.ts";

const maxDepth = 40;
const maxSpan = 1000;

/** The cells of the tables that a page's tags mark, by the ids of the content in them. */
export function taggedCellsOf(pdf: Pdf, page: number): Map<number, DeclaredCell> {
  const { calls } = pdf;
  const cells = new Map<number, DeclaredCell>();
  const tree = calls.FPDF_StructTree_GetForPage(page);
  if (!tree) return cells;
  const typeOf = (element: number): string =>
    pdf.string((...room) => calls.FPDF_StructElement_GetType(element, ...room));
  /** PDFium gives 0 for a child that has nothing on this page, such as an empty cell. */
  const childrenOf = (element: number): number[] =>
    Array.from({ length: calls.FPDF_StructElement_CountChildren(element) }, (_, index) =>
      calls.FPDF_StructElement_GetChildAtIndex(element, index),
    );
  const seen = new Set<number>();
  let tableCount = 0;

  const visit = (element: number, depth: number, cell?: DeclaredCell): void => {
    if (!element || depth > maxDepth || seen.has(element)) return;
    seen.add(element);
    if (typeOf(element) === "Table") {
      visitTable(element, depth);
      return;
    }
    for (const [index, child] of childrenOf(element).entries()) {
      const id = cell && !child ? calls.FPDF_StructElement_GetChildMarkedContentID(element, index) : -1;
      if (cell && id >= 0) cells.set(id, cell);
      visit(child, depth + 1, cell);
    }
  };
  const visitTable = (element: number, depth: number): void => {
    const table = tableCount++;
    const rows = childrenOf(element)
      .filter(Boolean)
      .flatMap((child) =>
        typeOf(child) === "TR" ? child : childrenOf(child).filter((row) => row && typeOf(row) === "TR"),
      );
    /** For each column, the first row that no cell above reaches. */
    const freeFrom: number[] = [];
    for (const [row, rowElement] of rows.entries()) {
      let column = 0;
      for (const child of childrenOf(rowElement)) {
        while ((freeFrom[column] ?? 0) > row) column++;
        const [rowSpan, columnSpan] = child ? [spanOf(pdf, child, "RowSpan"), spanOf(pdf, child, "ColSpan")] : [1, 1];
        visit(child, depth + 1, { table, row, column, rowSpan, columnSpan });
        for (const end = column + columnSpan; column < end; column++) freeFrom[column] = row + rowSpan;
      }
    }
  };
  for (let index = 0, count = calls.FPDF_StructTree_CountChildren(tree); index < count; index++) {
    visit(calls.FPDF_StructTree_GetChildAtIndex(tree, index), 0);
  }
  calls.FPDF_StructTree_Close(tree);
  return cells;
}

function spanOf(pdf: Pdf, element: number, name: string): number {
  const { calls } = pdf;
  for (let index = calls.FPDF_StructElement_GetAttributeCount(element) - 1; index >= 0; index--) {
    const value = calls.FPDF_StructElement_Attr_GetValue(
      calls.FPDF_StructElement_GetAttributeAtIndex(element, index),
      pdf.key(name),
    );
    if (value && calls.FPDF_StructElement_Attr_GetNumberValue(value, pdf.scratch))
      return Math.min(Math.max(Math.floor(pdf.float(0)), 1), maxSpan);
  }
  return 1;
}
