import type { Box } from "../../../layout/page.ts";
import type { Pdf } from "./pdfium.ts";

/** What is filled in on a form. */
export interface Answer {
  box: Box;
  text: string;
}

export interface Field extends Answer {
  name: string;
  /** Its name was written for people, as a tooltip. Others are like "Text12". */
  isNamedWell: boolean;
  /** Set for a check box or a radio button. */
  isChecked?: boolean;
}

const types = { button: 1, checkBox: 2, radioButton: 3, comboBox: 4, listBox: 5 };

export const tickBox = (isChecked: boolean): string => (isChecked ? "[x]" : "[ ]");

/** Nothing for a push button. */
export function fieldOf(pdf: Pdf, widget: number, box: Box): Field | undefined {
  const { calls, form } = pdf;
  const get = (call: typeof calls.FPDFAnnot_GetFormFieldName, ...more: number[]): string =>
    pdf.string((...room) => call(form, widget, ...more, ...room)).trim();
  const type = calls.FPDFAnnot_GetFormFieldType(form, widget);
  if (type === types.button) return undefined;
  const tooltip = get(calls.FPDFAnnot_GetFormFieldAlternateName);
  const field = { box, name: tooltip || get(calls.FPDFAnnot_GetFormFieldName), isNamedWell: tooltip !== "" };
  if (type === types.checkBox || type === types.radioButton) {
    const isChecked = calls.FPDFAnnot_IsChecked(form, widget) === 1;
    const option = type === types.radioButton ? `: ${get(calls.FPDFAnnot_GetFormFieldExportValue)}` : "";
    return { ...field, name: field.name + option, text: tickBox(isChecked), isChecked };
  }
  // A choice's value may be a code, which no reader sees.
  const length = type === types.comboBox || type === types.listBox ? calls.FPDFAnnot_GetOptionCount(form, widget) : 0;
  const chosen = Array.from({ length }, (_, index) =>
    calls.FPDFAnnot_IsOptionSelected(form, widget, index) ? get(calls.FPDFAnnot_GetOptionLabel, index) : [],
  );
  const text = chosen.flat().join(", ") || get(calls.FPDFAnnot_GetFormFieldValue);
  return { ...field, text };
}
