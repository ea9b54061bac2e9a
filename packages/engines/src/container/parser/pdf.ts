import { hash } from "node:crypto";
import { damaged } from "../../document/parser/faults.ts";
import { Pdf } from "../../document/parser/pdf/pdfium.ts";
import { tooMuch, wholeRoom } from "../limits.ts";
import { fileOf, type Lister, type PackedFile, refusedFile } from "./packed-file.ts";

const attachmentAnnotation = 17;

/** Those of the document, and those that are pinned to its pages. A file that is both is given once. */
export const filesOfPdf: Lister = async (input) => {
  using pdf = await Pdf.open(input);
  const room = wholeRoom();
  const files = new Map<string, PackedFile>();
  for (const attachment of attachmentsOf(pdf)) {
    const name = pdf.string((...target) => pdf.calls.FPDFAttachment_GetName(attachment, ...target));
    const content = contentOf(pdf, attachment, room.bytes);
    room.bytes -= content?.length ?? 0;
    files.set(
      `${name} ${content && hash("sha256", content)}`,
      content ? fileOf(name, content) : refusedFile(name, damaged()),
    );
    if (files.size > room.files) throw tooMuch("files");
  }
  return [...files.values()];
};

function* attachmentsOf({ calls, document }: Pdf): Generator<number> {
  for (let index = 0, count = calls.FPDFDoc_GetAttachmentCount(document); index < count; index++) {
    yield calls.FPDFDoc_GetAttachment(document, index);
  }
  // These calls look at a page's annotations without parsing its content.
  for (let page = 0, pages = calls.FPDF_GetPageCount(document); page < pages; page++) {
    for (let index = 0, count = calls.EPDFPage_GetAnnotCountRaw(document, page); index < count; index++) {
      const annotation = calls.EPDFPage_GetAnnotRaw(document, page, index);
      if (calls.FPDFAnnot_GetSubtype(annotation) === attachmentAnnotation)
        yield calls.FPDFAnnot_GetFileAttachment(annotation);
      calls.FPDFPage_CloseAnnot(annotation);
    }
  }
}

/** Only unpacking a file tells its size. */
function contentOf(pdf: Pdf, attachment: number, maxBytes: number): Uint8Array | undefined {
  const { calls, scratch } = pdf;
  if (!calls.FPDFAttachment_GetFile(attachment, 0, 0, scratch)) return undefined;
  const bytes = pdf.integer(0);
  if (bytes > maxBytes) throw tooMuch("bytes");
  const target = calls.malloc(bytes);
  if (!target) throw tooMuch("bytes");
  calls.FPDFAttachment_GetFile(attachment, target, bytes, scratch);
  const content = pdf.heap.HEAPU8.slice(target, target + bytes);
  calls.free(target);
  return content;
}
