import type { Box } from "../../../layout/page.ts";
import type { Content } from "../../../writer/model.ts";
import type { Pdf } from "./pdfium.ts";

/** What lies over a page and is no part of its text. */
export interface Annotations {
  links: { boxes: Box[]; address: string }[];
  struckOut: Box[];
  /** Shapes and stamps, which may cover words. */
  covers: Box[];
  /** Filled fields and comments. */
  notes: Content[];
  hasAttachment: boolean;
}

const types = { link: 2, strikeOut: 12, popup: 16, attachment: 17, widget: 20 };
/** Free text, a line, a square, a circle, a polygon, a highlight, a stamp, ink and a redaction. */
const coveringTypes = [3, 4, 5, 6, 7, 9, 13, 15, 28];
const fieldTypes = { button: 1, checkBox: 2, radioButton: 3 };
const [isHidden, uriAction] = [2, 3];

export function annotationsOf(pdf: Pdf, page: number): Annotations {
  const { calls } = pdf;
  const found: Annotations = { links: [], struckOut: [], covers: [], notes: [], hasAttachment: false };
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
  return { ...found, notes: [...new Map(found.notes.map((note) => [JSON.stringify(note), note])).values()] };
}

function add(pdf: Pdf, annotation: number, type: number, found: Annotations): void {
  const { calls } = pdf;
  if (type === types.link) {
    const action = calls.FPDFLink_GetAction(calls.FPDFAnnot_GetLink(annotation));
    if (calls.FPDFAction_GetType(action) !== uriAction) return;
    const address = pdf.string((...room) => calls.FPDFAction_GetURIPath(pdf.document, action, ...room), "utf8");
    found.links.push({ boxes: boxesOf(pdf, annotation), address });
  } else if (type === types.widget) found.notes.push(describeField(pdf, annotation));
  else if (type !== types.popup) {
    if (type === types.strikeOut) found.struckOut.push(...boxesOf(pdf, annotation));
    if (coveringTypes.includes(type)) found.covers.push(...boxesOf(pdf, annotation));
    found.hasAttachment ||= type === types.attachment;
    const comment = pdf
      .string((...room) => calls.FPDFAnnot_GetStringValue(annotation, pdf.key("Contents"), ...room))
      .trim();
    if (comment) found.notes.push(`Comment: ${comment}`);
  }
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

function describeField(pdf: Pdf, widget: number): Content {
  const { calls, form } = pdf;
  const get = (call: typeof calls.FPDFAnnot_GetFormFieldName): string =>
    pdf.string((...room) => call(form, widget, ...room)).trim();
  const type = calls.FPDFAnnot_GetFormFieldType(form, widget);
  const name = get(calls.FPDFAnnot_GetFormFieldAlternateName) || get(calls.FPDFAnnot_GetFormFieldName);
  const isChecked = calls.FPDFAnnot_IsChecked(form, widget) === 1;
  if (type === fieldTypes.checkBox) return [{ type: "checkbox", isChecked }, { text: ` ${name}` }];
  if (type === fieldTypes.button || (type === fieldTypes.radioButton && !isChecked)) return "";
  const value = get(calls.FPDFAnnot_GetFormFieldValue);
  return value && `${name}: ${value}`;
}
