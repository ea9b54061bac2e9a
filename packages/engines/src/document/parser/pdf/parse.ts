import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { attachedFiles, writeAnnotations } from "./annotations.ts";
import { isIntact } from "./integrity.ts";
import { Layout } from "./layout.ts";
import { Pdf } from "./pdfium.ts";
import { readSpans } from "./read-spans.ts";
import { kindOf } from "./scans.ts";

const pagesPerOpening = 128;
const dynamicXfaForm = 2;

export async function parsePdf(input: Input, output: Output): Promise<void> {
  const pdf = await Pdf.open(input);
  const { api } = pdf;
  const pages = output.wantedPages(api.FPDF_GetPageCount(pdf.document));
  if (api.FPDFDoc_GetAttachmentCount(pdf.document) > 0) output.lose("unreadContent", attachedFiles);
  if (api.FPDF_GetFormType(pdf.document) === dynamicXfaForm) {
    output.lose("unreadContent", "The PDF is an XFA form, whose fields were not read.", "Print it to a new PDF.");
  }
  if (!isIntact(input, api.FPDF_GetSecurityHandlerRevision(pdf.document) >= 0)) {
    output.lose("damaged", "The PDF is damaged or cut short, so some of its text may be missing or wrong.");
  }

  const layout = new Layout(output);
  for (const number of pages) {
    if (number % pagesPerOpening === 0) pdf.forget();
    output.startPage(number);
    const isRead = pdf.withPage(number, (page) => {
      const text = readSpans(pdf, page);
      const kind = kindOf(pdf, page, text);
      if (kind !== "garbled") for (const spans of text.directions) layout.write(spans);
      if (kind !== "text") output.picture({ name: String(number), role: kind === "illustrated" ? "figure" : "scan" });
      writeAnnotations(pdf, page, output);
      return true;
    });
    if (!isRead) output.lostPage(number);
  }
}
