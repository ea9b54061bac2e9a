import { type DocumentType, documentTypes as types } from "@mediabus/media/document/types";
import { Full } from "../../writer/writer.ts";
import type { Report, Request } from "../protocol.ts";
import { needsPassword } from "./faults.ts";
import type { Input } from "./input.ts";
import { Output } from "./output.ts";

type Parser = (input: Input, output: Output) => void | Promise<void>;

const office = async (): Promise<Parser> => (await import("./office.ts")).parseOffice;
const openDocument = async (): Promise<Parser> => (await import("./open-document/parse.ts")).parseOpenDocument;
const plain = async (): Promise<Parser> => (await import("./text/plain.ts")).parsePlain;

const loaders: Record<DocumentType, () => Promise<Parser>> = {
  [types.pdf]: async () => (await import("./pdf/parse.ts")).parsePdf,
  [types.docx]: office,
  [types.xlsx]: office,
  [types.pptx]: office,
  [types.ooxml]: () => Promise.reject(needsPassword()),
  [types.odt]: openDocument,
  [types.ods]: openDocument,
  [types.odp]: openDocument,
  [types.odg]: openDocument,
  [types.rtf]: async () => (await import("./rtf/parse.ts")).parseRtf,
  [types.html]: async () => (await import("./html/parse.ts")).parseHtml,
  [types.csv]: async () => (await import("./text/csv.ts")).parseCsv,
  [types.json]: plain,
  [types.txt]: plain,
};

/** Asking for a module takes a while, also for one that is loaded. */
const loaded = new Map<string, Parser>();

export async function writeText(
  input: Input,
  { contentType, pages, maxChars }: Request & { task: "text" },
  report: (report: Report) => void,
): Promise<void> {
  const parse = loaded.get(contentType) ?? (await loaders[contentType as DocumentType]());
  loaded.set(contentType, parse);
  const output = new Output(report, pages, maxChars);
  try {
    try {
      await parse(input, output);
    } finally {
      output.finish();
    }
  } catch (error) {
    if (!(error instanceof Full)) throw error;
    report({ type: "full" });
  }
}

export async function pictureOf(input: Input, { contentType, name }: Request & { task: "picture" }): Promise<Buffer> {
  return contentType === types.pdf
    ? (await import("./pdf/render.ts")).renderPage(input, name)
    : (await import("./package/part.ts")).extractPart(input, name);
}
