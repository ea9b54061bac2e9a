import { type DocumentType, documentTypes as types } from "@mediabus/media/document/types";
import { Full } from "../../writer/writer.ts";
import type { Report, Request } from "../protocol.ts";
import { damaged, needsPassword } from "./faults.ts";
import type { Extracted, Format } from "./format.ts";
import type { Input } from "./input.ts";
import { Output } from "./output.ts";

const office = async (): Promise<Format> => (await import("./office.ts")).office;
const openDocument = async (): Promise<Format> => (await import("./open-document/parse.ts")).openDocument;
const plain = async (): Promise<Format> => ({ parse: (await import("./text/plain.ts")).parsePlain });

const loaders: Record<DocumentType, () => Promise<Format>> = {
  [types.pdf]: async () => (await import("./pdf/parse.ts")).portableDocument,
  [types.docx]: office,
  [types.xlsx]: office,
  [types.pptx]: office,
  [types.ooxml]: () => Promise.reject(needsPassword()),
  [types.odt]: openDocument,
  [types.ods]: openDocument,
  [types.odp]: openDocument,
  [types.odg]: openDocument,
  [types.rtf]: async () => (await import("./rtf/parse.ts")).richText,
  [types.html]: async () => (await import("./html/parse.ts")).html,
  [types.csv]: async () => ({ parse: (await import("./text/csv.ts")).parseCsv }),
  [types.zip]: async () => ({ parse: (_, output) => output.hasFiles() }),
  [types.eml]: async () => (await import("../../container/parser/eml.ts")).eml,
  [types.msg]: async () => (await import("../../container/parser/msg.ts")).msg,
  [types.json]: plain,
  [types.txt]: plain,
};

/** Asking for a module takes a while, also for one that is loaded. */
const loaded = new Map<string, Format>();

async function formatOf(contentType: string): Promise<Format> {
  const format = loaded.get(contentType) ?? (await loaders[contentType as DocumentType]());
  loaded.set(contentType, format);
  return format;
}

export async function writeText(
  input: Input,
  { contentType, pages, maxChars }: Request & { task: "text" },
  report: (report: Report) => void,
): Promise<void> {
  const { parse } = await formatOf(contentType);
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

export async function extract(input: Input, { contentType, name }: Request & { task: "picture" }): Promise<Extracted> {
  return (await formatOf(contentType)).extract?.(input, name) ?? Promise.reject(damaged());
}
