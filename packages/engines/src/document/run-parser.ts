import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { Loss } from "@mediabus/core/loss";
import type { Pixels } from "@mediabus/media/image/pixels";
import type { EngineContext } from "@mediabus/media/media-file";
import type { Picture } from "../writer/model.ts";
import { documentOf } from "./parsed-document.ts";
import { runInParser } from "./parser-pool.ts";
import type { Exchange } from "./parser-process.ts";
import { blockBytes, type Report, type Task } from "./protocol.ts";
import { wantedPages } from "./wanted-pages.ts";

/** Of the entry's time, without a word from the parser. An ordinary page takes a hundredth of a second. */
const maxSilentShare = 1 / 6;

/** All that the parser says of a document. If it dies or time runs short, the last report is a failure. */
export async function reportsOn(entry: EngineEntry, context: EngineContext): Promise<Report[]> {
  const { pages = wantedPages(entry).allowed, maxChars = Number.MAX_SAFE_INTEGER } = entry;
  return (await runParser({ task: "text", pages, maxChars }, entry, context)).reports;
}

export interface ExtractedPicture {
  /** Its file. Empty where its text is all that there is. */
  bytes: Buffer;
  /** Where the parser has drawn it. */
  pixels?: Pixels;
  /** What it holds as text. */
  text: string;
  losses: Loss[];
}

export async function extractPicture(
  picture: Picture,
  entry: EngineEntry,
  context: EngineContext,
): Promise<ExtractedPicture> {
  const task = { task: "picture", picture, maxChars: entry.maxChars ?? Number.MAX_SAFE_INTEGER } as const;
  const { reports, bytes = Buffer.alloc(0) } = await runParser(task, entry, context);
  const { failure, sections, losses } = documentOf(reports);
  if (failure) throw failure;
  const text = sections
    .flatMap(({ content }) => content)
    .join("")
    .trimEnd();
  const size = reports.find((report) => report.type === "pixels");
  if (!size) return { bytes, text, losses };
  const { width, height } = size;
  if (!bytes.length || bytes.length !== 3 * width * height) throw new Failure("unreadable", "It could not be drawn.");
  return { bytes, pixels: { width, height, data: bytes }, text, losses };
}

export function outOfTime(): Failure {
  return new Failure("timeout", "Time ran out. Raise timeoutSeconds if this recurs.");
}

export async function runParser(
  task: Task,
  { timeoutSeconds }: EngineEntry,
  { source: { file }, workspace: { tools, signal }, pace, owner, password }: EngineContext,
  listen?: Exchange["onReports"],
): Promise<{ reports: Report[]; bytes?: Buffer }> {
  if (!tools.documentParserPath) throw new Error("The worker's image must set MEDIABUS_DOCUMENT_PARSER_PATH.");
  const reports: Report[] = [];
  // A block from the local disk takes less time than handing its read to another thread.
  const descriptor = openSync(file.path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const bytes = await runInParser(tools.documentParserPath, owner, pace, {
      request: { ...task, contentType: file.contentType, size, password },
      readBlock(index) {
        const block = Buffer.allocUnsafe(Math.max(0, Math.min(blockBytes, size - index * blockBytes)));
        return block.subarray(0, readSync(descriptor, block, 0, block.length, index * blockBytes));
      },
      onReports(more, bytes) {
        listen?.(more, bytes);
        reports.push(...more);
        if (more.length > 0) pace.progress();
      },
      maxSilentSeconds: Math.ceil(timeoutSeconds * maxSilentShare),
      signal: AbortSignal.any([signal, pace.wrapUp]),
    });
    return { reports, bytes };
  } catch (error) {
    signal.throwIfAborted();
    const failure = pace.wrapUp.aborted ? outOfTime() : error;
    if (!(failure instanceof Failure)) throw failure;
    return { reports: [...reports, { type: "failure", reason: failure.reason, message: failure.message }] };
  } finally {
    closeSync(descriptor);
  }
}
