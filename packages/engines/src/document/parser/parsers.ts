import { type DocumentType, documentTypes as types } from "@mediabus/media/document/types";
import { Full } from "../../writer/writer.ts";
import type { Report, Request } from "../protocol.ts";
import { damaged } from "./faults.ts";
import type { Extracted, Format } from "./format.ts";
import type { Input } from "./input.ts";
import { Output } from "./output.ts";

const office = async (): Promise<Format> => (await import("./office.ts")).office;
const compound = async (): Promise<Format> => (await import("./compound/parse.ts")).compound;
const cards = async (): Promise<Format> => ({ parse: (await import("./cards/parse.ts")).parseCards });
const openDocument = async (): Promise<Format> => (await import("./open-document/parse.ts")).openDocument;
const plain = async (): Promise<Format> => ({ parse: (await import("./text/plain.ts")).parsePlain });

const loaders: Record<DocumentType, () => Promise<Format>> = {
  [types.pdf]: async () => (await import("./pdf/parse.ts")).portableDocument,
  [types.docx]: office,
  [types.xlsx]: office,
  [types.pptx]: office,
  [types.ooxml]: compound,
  [types.doc]: compound,
  [types.xls]: compound,
  [types.ppt]: compound,
  [types.odt]: openDocument,
  [types.ods]: openDocument,
  [types.odp]: openDocument,
  [types.odg]: openDocument,
  [types.epub]: async () => (await import("./epub.ts")).epub,
  [types.rtf]: async () => (await import("./rtf/parse.ts")).richText,
  [types.html]: async () => (await import("./html/parse.ts")).html,
  [types.csv]: async () => ({ parse: (await import("./text/csv.ts")).parseCsv }),
  [types.zip]: async () => ({ parse: (_, output) => output.hasFiles() }),
  [types.eml]: async () => (await import("../../container/parser/eml.ts")).eml,
  [types.msg]: async () => (await import("../../container/parser/msg.ts")).msg,
  [types.vcf]: cards,
  [types.ics]: cards,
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
  await writing(new Output(report, pages, maxChars), report, (output) => parse(input, output));
}

export async function extract(
  input: Input,
  { contentType, picture, maxChars }: Request & { task: "picture" },
  report: (report: Report) => void,
): Promise<Extracted | undefined> {
  const extracted = await (await formatOf(contentType)).extract?.(input, picture.name);
  if (!extracted) throw damaged();
  if (!Buffer.isBuffer(extracted)) return extracted;
  const { readIfMetafile } = await import("./metafile/read.ts");
  const output = new Output(report, { first: 1, last: 1 }, maxChars);
  return writing(output, report, () => readIfMetafile(extracted, picture, output));
}

async function writing<Value>(
  output: Output,
  report: (report: Report) => void,
  write: (output: Output) => Value | Promise<Value>,
): Promise<Value | undefined> {
  try {
    try {
      return await write(output);
    } finally {
      output.finish();
    }
  } catch (error) {
    if (!(error instanceof Full)) throw error;
    report({ type: "full" });
    return undefined;
  }
}
