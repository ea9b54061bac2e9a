import type { Page } from "../../../layout/page.ts";
import { black } from "../../../writer/colour.ts";
import type { Annotations } from "./annotations.ts";
import { emptyRedactionsOf, markConcealed } from "./concealment.ts";
import { Marking } from "./marking.ts";
import type { Paint } from "./paint.ts";
import type { Pdf } from "./pdfium.ts";
import { hasScannersText } from "./pictures.ts";
import { markStrikes, struck } from "./strikes.ts";
import { taggedCellsOf } from "./tags.ts";
import type { PageText } from "./words.ts";
import { withBackwardWords, withVerticalLines } from "./writing-systems.ts";

/** A page as the layout takes it: its words, with the marks that all else on it gives them. */
export function markedPageOf(pdf: Pdf, page: number, text: PageText, paint: Paint, annotations: Annotations): Page {
  let { words } = text;
  if (text.hasRightToLeft) words = withBackwardWords(words);
  if (text.hasIdeographs) words = withVerticalLines(words);
  const cells = taggedCellsOf(pdf, page);
  for (const [order, word] of words.entries()) {
    word.order = order;
    if (cells.size > 0) word.cell = cells.get(pdf.calls.FPDFPageObj_GetMarkedContentID(word.style.object));
  }

  const marking = new Marking(words);
  const rules = markStrikes(paint.rules, marking);
  for (const box of annotations.struckOut) for (const hit of marking.under(box)) marking.mark(hit, struck);
  for (const { boxes, address } of annotations.links) {
    const marks = { link: address };
    for (const box of boxes) for (const hit of marking.under(box)) marking.mark(hit, marks);
  }
  // Their colours are not known, so each is taken for the worst.
  const covers = annotations.covers.map((box) => ({ ...box, layer: Infinity, colour: black, isSolid: false }));
  markConcealed(pdf, page, { ...paint, shapes: [...paint.shapes, ...covers] }, marking, hasScannersText(text, paint));

  const bars = emptyRedactionsOf(paint, marking);
  words = marking.finish();
  if (bars.length > 0) words = [...words, ...bars].sort((a, b) => a.order - b.order);
  for (const [order, word] of words.entries()) {
    word.order = order;
    // What a narrow cell cuts off stays in that cell.
    const before = words[order - 1];
    if (
      word.marks?.concealment === "hidden" &&
      before?.style === word.style &&
      (!before.marks || before.left === before.right)
    ) {
      word.left = word.right = before.right;
    }
  }
  return { words, rules, fills: paint.fills, drawings: paint.drawings };
}
