import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { Pixels } from "@mediabus/media/image/pixels";
import type { EngineContext } from "@mediabus/media/media-file";
import { runInParser } from "./parser-pool.ts";
import type { Exchange } from "./parser-process.ts";
import { blockBytes, type Report, type Task } from "./protocol.ts";

/** Of the entry's time, without a word from the parser. An ordinary page takes a hundredth of a second. */
const maxSilentShare = 1 / 6;

/** All that the parser says of a document. If it dies or time runs short, the last report is a failure. */
export async function reportsOn(entry: EngineEntry, context: EngineContext): Promise<Report[]> {
  const { pages = { first: 1, last: Number(entry.settings.maxPages) }, maxChars = Number.MAX_SAFE_INTEGER } = entry;
  return (await runParser({ task: "text", pages, maxChars }, entry, context)).reports;
}

/** The file of a picture that the parser has named, or its pixels if the parser has drawn it. */
export async function extractPicture(
  name: string,
  entry: EngineEntry,
  context: EngineContext,
): Promise<{ bytes: Buffer; pixels?: Pixels }> {
  const { reports, bytes = Buffer.alloc(0) } = await runParser({ task: "picture", name }, entry, context);
  const last = reports.at(-1);
  if (last?.type === "failure") throw new Failure(last.reason, last.message);
  if (last?.type !== "pixels") return { bytes };
  const { width, height } = last;
  if (!bytes.length || bytes.length !== 3 * width * height) throw new Failure("unreadable", "It could not be drawn.");
  return { bytes, pixels: { width, height, data: bytes } };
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
