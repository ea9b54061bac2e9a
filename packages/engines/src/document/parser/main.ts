// The parser's process. It may read one file, and can write none and start no program: see ../run-parser.ts.
import { writeSync } from "node:fs";
import { Failure } from "@mediabus/core/failure";
import { type DocumentType, documentTypes as types } from "@mediabus/media/document/types";
import type { Report, Request } from "../protocol.ts";
import { needsPassword } from "./faults.ts";
import { Full, Output } from "./output.ts";

type Parser = (path: string, output: Output) => Promise<void>;

const openDocument: Parser = async (...args) => (await import("./office/open-document.ts")).parseOpenDocument(...args);
const plain: Parser = async (...args) => (await import("./text/plain.ts")).parsePlain(...args);

const parsers: Record<DocumentType, Parser> = {
  [types.pdf]: async (...args) => (await import("./pdf/parse.ts")).parsePdf(...args),
  [types.docx]: async (...args) => (await import("./office/docx.ts")).parseDocx(...args),
  [types.xlsx]: async (...args) => (await import("./office/xlsx.ts")).parseXlsx(...args),
  [types.pptx]: async (...args) => (await import("./office/pptx.ts")).parsePptx(...args),
  [types.ooxml]: () => Promise.reject(needsPassword()),
  [types.odt]: openDocument,
  [types.ods]: openDocument,
  [types.odp]: openDocument,
  [types.odg]: openDocument,
  [types.rtf]: async (...args) => (await import("./text/rtf.ts")).parseRtf(...args),
  [types.html]: async (...args) => (await import("./text/html.ts")).parseHtml(...args),
  [types.csv]: async (...args) => (await import("./text/csv.ts")).parseCsv(...args),
  [types.json]: plain,
  [types.txt]: plain,
};

/** `process.stdout` would hold back what the pipe cannot take at once, until a parser lets the event loop turn. */
function send(bytes: Buffer): void {
  for (let sent = 0; sent < bytes.length; ) {
    try {
      sent += writeSync(1, bytes, sent);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function report(what: Report): void {
  send(Buffer.from(`${JSON.stringify(what)}\n`));
}

async function writeText({ path, contentType, pages, maxChars }: Request & { task: "text" }): Promise<void> {
  const output = new Output(report, pages, maxChars);
  try {
    await parsers[contentType as DocumentType](path, output).finally(() => output.close());
  } catch (error) {
    if (error instanceof Full) return report({ type: "full" });
    if (!(error instanceof Failure)) throw error;
    report({ type: "failure", reason: error.reason, message: error.message });
  }
}

async function writePicture({ path, contentType, name }: Request & { task: "picture" }): Promise<void> {
  const bytes =
    contentType === types.pdf
      ? await (await import("./pdf/render.ts")).renderPage(path, name)
      : await (await import("./office/package.ts")).extractPart(path, name);
  send(bytes);
}

const request: Request = JSON.parse(process.argv[2] ?? "");
void (request.task === "text" ? writeText(request) : writePicture(request));
