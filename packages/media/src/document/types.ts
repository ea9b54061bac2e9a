const officeOpenXml = "application/vnd.openxmlformats-officedocument";
const openDocument = "application/vnd.oasis.opendocument";

/** The content type of each document that we read, by its usual extension. */
export const documentTypes = {
  pdf: "application/pdf",
  docx: `${officeOpenXml}.wordprocessingml.document`,
  xlsx: `${officeOpenXml}.spreadsheetml.sheet`,
  pptx: `${officeOpenXml}.presentationml.presentation`,
  /** A DOCX, XLSX or PPTX with a password, which hides even which of them it is. */
  ooxml: "application/x-ooxml-encrypted",
  doc: "application/msword",
  xls: "application/vnd.ms-excel",
  ppt: "application/vnd.ms-powerpoint",
  odt: `${openDocument}.text`,
  ods: `${openDocument}.spreadsheet`,
  odp: `${openDocument}.presentation`,
  odg: `${openDocument}.graphics`,
  epub: "application/epub+zip",
  rtf: "application/rtf",
  html: "text/html",
  csv: "text/csv",
  zip: "application/zip",
  eml: "message/rfc822",
  msg: "application/vnd.ms-outlook",
  vcf: "text/vcard",
  ics: "text/calendar",
  json: "application/json",
  /** Markdown too: it has no signature, and both are passed on as they are. */
  txt: "text/plain",
} as const;

export type DocumentType = (typeof documentTypes)[keyof typeof documentTypes];

/** Nothing for a type that is no document's. */
export function documentExtensionOf(contentType: string): string | undefined {
  return Object.entries(documentTypes).find(([, type]) => type === contentType)?.[0];
}

/** Those that may hold other files. */
export const containerTypes: readonly string[] = [
  documentTypes.zip,
  documentTypes.eml,
  documentTypes.msg,
  documentTypes.pdf,
];
