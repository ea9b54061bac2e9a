import { encloses, meets, widthOf } from "../../../layout/geometry.ts";
import type { Page } from "../../../layout/page.ts";
import { black } from "../../../writer/colour.ts";
import type { Annotations } from "./annotations.ts";
import { wordsFor } from "./answers.ts";
import { emptyRedactionsOf, markConcealed } from "./concealment.ts";
import type { Field } from "./fields.ts";
import { Marking } from "./marking.ts";
import type { Paint } from "./paint.ts";
import type { Pdf } from "./pdfium.ts";
import { hasScannersText } from "./pictures.ts";
import { markStrikes, struck } from "./strikes.ts";
import { taggedCellsOf } from "./tags.ts";
import { ticksOf } from "./ticks.ts";
import type { PageText, PdfWord } from "./words.ts";
import { withBackwardWords, withVerticalLines } from "./writing-systems.ts";

interface MarkedPage extends Page {
  words: PdfWord[];
  /** The fields that are to be given by name. */
  listed: Field[];
  hasHandwriting: boolean;
}

/** A page as the layout takes it: its words, with the marks that all else on it gives them. */
export function markedPageOf(
  pdf: Pdf,
  page: number,
  text: PageText,
  paint: Paint,
  annotations: Annotations,
): MarkedPage {
  let { words } = text;
  if (text.hasRightToLeft) words = withBackwardWords(words);
  if (text.hasIdeographs) words = withVerticalLines(words);
  for (const [order, word] of words.entries()) word.order = order;

  const marking = new Marking(words);
  // A field's box is often printed on the page too.
  const ticks = ticksOf(paint.sketches, annotations.strokes, marking).filter(
    ({ box }) => !annotations.fields.some((field) => meets(field.box, box)),
  );
  const answers = wordsFor([...annotations.fields, ...ticks], marking);
  const placed = answers.filter((word) => word !== undefined);
  // The tags do not say which cell an answer is in.
  const cells = placed.length > 0 ? undefined : taggedCellsOf(pdf, page);
  if (cells?.size)
    for (const word of words) word.cell = cells.get(pdf.calls.FPDFPageObj_GetMarkedContentID(word.style.object));

  const rules = markStrikes(paint.rules, marking);
  markStrikes(annotations.lines, marking);
  for (const box of annotations.struckOut) for (const hit of marking.under(box)) marking.mark(hit, struck);
  for (const { boxes, address } of annotations.links) {
    const marks = { link: address };
    for (const box of boxes) for (const hit of marking.under(box)) marking.mark(hit, marks);
  }
  // Their colours are not known, so each is taken for the worst.
  const covers = annotations.covers.map((box) => ({ ...box, layer: Infinity, colour: black, isSolid: false }));
  markConcealed(pdf, page, { ...paint, shapes: [...paint.shapes, ...covers] }, marking, hasScannersText(text, paint));

  const added = [...emptyRedactionsOf(paint, marking), ...placed];
  words = marking.finish();
  if (added.length > 0) words = [...words, ...added].sort((a, b) => a.order - b.order);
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
  return {
    words,
    rules,
    fills: paint.fills,
    drawings: paint.drawings,
    listed: annotations.fields.filter(({ isNamedWell }, index) => isNamedWell || !answers[index]),
    hasHandwriting: annotations.strokes.some((stroke) => !ticks.some(({ box }) => encloses(box, stroke, widthOf(box)))),
  };
}
