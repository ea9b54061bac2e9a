import type { Output } from "../output.ts";
import type { Pdf } from "./pdfium.ts";

const annotationTypes = { link: 2, popup: 16, attachment: 17, widget: 20 };
const fieldTypes = { button: 1, checkBox: 2, radioButton: 3 };
const isHidden = 2;

/** Filled fields and comments lie over a page and are no part of its text. They follow it, as a list. */
export function writeAnnotations(pdf: Pdf, page: number, output: Output): void {
  const { api } = pdf;
  if (api.FPDFPage_GetAnnotCount(page) === 0) return;
  // This finds the fields that the form's own list lacks. It would also run the page's script, had PDFium an engine.
  api.FORM_OnAfterLoadPage(page, pdf.form);
  const items = new Set<string>();
  for (let index = 0, count = api.FPDFPage_GetAnnotCount(page); index < count; index++) {
    const annotation = api.FPDFPage_GetAnnot(page, index);
    if (!(api.FPDFAnnot_GetFlags(annotation) & isHidden)) items.add(describe(pdf, annotation, output));
    api.FPDFPage_CloseAnnot(annotation);
  }
  api.FORM_OnBeforeClosePage(page, pdf.form);
  for (const item of items) {
    output.item(0);
    output.text(item);
    output.endParagraph({ isLast: true });
  }
}

function describe(pdf: Pdf, annotation: number, output: Output): string {
  const type = pdf.api.FPDFAnnot_GetSubtype(annotation);
  if (type === annotationTypes.widget) return describeField(pdf, annotation);
  if (type === annotationTypes.link || type === annotationTypes.popup) return "";
  if (type === annotationTypes.attachment) output.lose("unreadContent", attachedFiles);
  const comment = pdf.string((...room) => pdf.api.FPDFAnnot_GetStringValue(annotation, "Contents", ...room)).trim();
  return comment && `Comment: ${comment}`;
}

export const attachedFiles = "The PDF has files attached, which were not read.";

function describeField(pdf: Pdf, widget: number): string {
  const { api, form } = pdf;
  const get = (call: typeof api.FPDFAnnot_GetFormFieldName): string =>
    pdf.string((...room) => call(form, widget, ...room)).trim();
  const type = api.FPDFAnnot_GetFormFieldType(form, widget);
  const name = get(api.FPDFAnnot_GetFormFieldAlternateName) || get(api.FPDFAnnot_GetFormFieldName);
  if (type === fieldTypes.checkBox) return `[${api.FPDFAnnot_IsChecked(form, widget) ? "x" : " "}] ${name}`;
  if (type === fieldTypes.button || (type === fieldTypes.radioButton && !api.FPDFAnnot_IsChecked(form, widget)))
    return "";
  const value = get(api.FPDFAnnot_GetFormFieldValue);
  return value && `${name}: ${value}`;
}
