import type { Box } from "../../../layout/page.ts";
import { type Field, fieldOf } from "./fields.ts";
import type { Pdf } from "./pdfium.ts";

/** What lies over a page and is no part of its text. */
export interface Annotations {
  links: { boxes: Box[]; address: string }[];
  struckOut: Box[];
  lines: Box[];
  /** Shapes and stamps, which may cover words. */
  covers: Box[];
  /** Stamps and signatures, whose words are only in how they look. */
  pictures: Box[];
  /** What is drawn with a pen. */
  strokes: Box[];
  fields: Field[];
  /** `boxes` are those of the words that it is about. */
  comments: { label: "Comment" | "Stamp"; text: string; boxes: Box[] }[];
  hasAttachment: boolean;
}

const types = { link: 2, line: 4, strikeOut: 12, stamp: 13, ink: 15, popup: 16, attachment: 17, widget: 20 };
/** Free text, a line, a square, a circle, a polygon, a highlight, a stamp, ink and a redaction. */
const coveringTypes = [3, 4, 5, 6, 7, 9, 13, 15, 28];
/** A highlight, two kinds of underline and a strike. */
const markingTypes = [9, 10, 11, 12];
const [isHidden, uriAction, signatureField] = [2, 3, 7];

export function annotationsOf(pdf: Pdf, page: number): Annotations {
  const { calls } = pdf;
  const found: Annotations = {
    links: [],
    struckOut: [],
    lines: [],
    covers: [],
    pictures: [],
    strokes: [],
    fields: [],
    comments: [],
    hasAttachment: false,
  };
  let hasFields = false;
  for (let index = 0, count = calls.FPDFPage_GetAnnotCount(page); index < count; index++) {
    const annotation = calls.FPDFPage_GetAnnot(page, index);
    const type = calls.FPDFAnnot_GetSubtype(annotation);
    // This finds the fields that the form's own list lacks. It would also run the page's script, had PDFium an engine.
    if (type === types.widget && !hasFields) calls.FORM_OnAfterLoadPage(page, pdf.form);
    hasFields ||= type === types.widget;
    if (!(calls.FPDFAnnot_GetFlags(annotation) & isHidden)) add(pdf, annotation, type, found);
    calls.FPDFPage_CloseAnnot(annotation);
  }
  if (hasFields) calls.FORM_OnBeforeClosePage(page, pdf.form);
  return found;
}

function add(pdf: Pdf, annotation: number, type: number, found: Annotations): void {
  const { calls } = pdf;
  if (type === types.link) {
    const action = calls.FPDFLink_GetAction(calls.FPDFAnnot_GetLink(annotation));
    if (calls.FPDFAction_GetType(action) !== uriAction) return;
    const address = pdf.string((...room) => calls.FPDFAction_GetURIPath(pdf.document, action, ...room), "utf8");
    found.links.push({ boxes: boxesOf(pdf, annotation), address });
  } else if (type === types.widget) {
    const boxes = boxesOf(pdf, annotation);
    const isSignature = calls.FPDFAnnot_GetFormFieldType(pdf.form, annotation) === signatureField;
    if (!isSignature) found.fields.push(...boxes.flatMap((box) => fieldOf(pdf, annotation, box) ?? []));
    else if (calls.FPDFAnnot_GetObjectCount(annotation) > 0) found.pictures.push(...boxes);
  } else if (type !== types.popup) addRemark(pdf, annotation, type, found);
}

function addRemark(pdf: Pdf, annotation: number, type: number, found: Annotations): void {
  const { calls, scratch } = pdf;
  const boxes = boxesOf(pdf, annotation);
  const get = (key: string): string =>
    pdf.string((...room) => calls.FPDFAnnot_GetStringValue(annotation, pdf.key(key), ...room)).trim();
  if (coveringTypes.includes(type)) found.covers.push(...boxes);
  if (type === types.strikeOut) found.struckOut.push(...boxes);
  else if (type === types.ink) found.strokes.push(...boxes);
  else if (type === types.attachment) found.hasAttachment = true;
  else if (type === types.line && calls.FPDFAnnot_GetLine(annotation, scratch, scratch + 8))
    found.lines.push(pdf.box());
  else if (type === types.stamp) {
    if (calls.FPDFAnnot_GetObjectCount(annotation) > 0) found.pictures.push(...boxes);
    else found.comments.push({ label: "Stamp", text: get("Name"), boxes: [] });
  }
  found.comments.push({ label: "Comment", text: get("Contents"), boxes: markingTypes.includes(type) ? boxes : [] });
}

/** One for each line that it marks. */
function boxesOf(pdf: Pdf, annotation: number): Box[] {
  const { calls, scratch } = pdf;
  const boxes = Array.from({ length: calls.FPDFAnnot_CountAttachmentPoints(annotation) }, (_, index) => {
    calls.FPDFAnnot_GetAttachmentPoints(annotation, index, scratch);
    const [xs, ys] = [[0, 2, 4, 6].map((at) => pdf.float(at)), [1, 3, 5, 7].map((at) => -pdf.float(at))];
    return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
  });
  return boxes.length > 0 || !calls.FPDFAnnot_GetRect(annotation, scratch) ? boxes : [pdf.box()];
}
