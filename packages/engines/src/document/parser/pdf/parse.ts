import { Layout } from "../../../layout/layout.ts";
import { writeBlock } from "../../../layout/write.ts";
import type { Format } from "../format.ts";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { annotationsOf } from "./annotations.ts";
import { isIntact } from "./integrity.ts";
import { markedPageOf } from "./marked-page.ts";
import { notesOf } from "./notes.ts";
import { paintOf } from "./paint.ts";
import { Pdf } from "./pdfium.ts";
import { isGarbled, picturesOn } from "./pictures.ts";
import { renderPart } from "./render.ts";
import { readWords } from "./words.ts";

const pagesPerOpening = 128;
const dynamicXfaForm = 2;

export const portableDocument: Format = { parse: parsePdf, extract: renderPart };

async function parsePdf(input: Input, output: Output): Promise<void> {
  using pdf = await Pdf.open(input);
  const { calls } = pdf;
  const numbers = output.wantedPages(calls.FPDF_GetPageCount(pdf.document));
  if (calls.FPDFDoc_GetAttachmentCount(pdf.document) > 0) output.hasFiles();
  if (calls.FPDF_GetFormType(pdf.document) === dynamicXfaForm) {
    output.lose("unreadContent", "The PDF is an XFA form, whose fields were not read.", "Print it to a new PDF.");
  }
  if (!isIntact(input, calls.FPDF_GetSecurityHandlerRevision(pdf.document) >= 0)) {
    output.lose("damaged", "The PDF is damaged or cut short, so some of its text may be missing or wrong.");
  }

  const layout = new Layout();
  for (const number of numbers) {
    if (number % pagesPerOpening === 0) pdf.forget();
    output.startPage(number);
    const page = pdf.page(number);
    if (page) writePage(pdf, page, number, layout, output);
    else output.lostPage(number);
  }
}

function writePage(pdf: Pdf, page: number, number: number, layout: Layout, output: Output): void {
  const [text, paint, annotations] = [readWords(pdf, page), paintOf(pdf, page), annotationsOf(pdf, page)];
  const { figures, following } = picturesOn({ pdf, number, text, paint, stamps: annotations.pictures }, output);
  const marked = isGarbled(text) ? undefined : markedPageOf(pdf, page, text, paint, annotations);
  if (marked && text.unnamed > 0)
    output.lose(
      "unreadText",
      "Some characters are missing or guessed, since their font does not name them. A missing one stands as \ufffd.",
    );
  if (marked?.hasHandwriting) output.lose("unreadContent", "What is written or drawn on it with a pen was not read.");
  for (const block of marked ? layout.blocksOf({ ...marked, figures }) : []) {
    if (block.type === "table" && block.hasRedSigns)
      output.lose("doubtful", "Amounts that are printed in red with no sign are given as negative.");
    writeBlock(block, output);
  }
  for (const picture of following) output.picture(picture);

  if (annotations.hasAttachment) output.hasFiles();
  for (const note of notesOf(marked?.listed ?? annotations.fields, annotations.comments, marked?.words ?? [])) {
    output.bullet(note);
  }
}
