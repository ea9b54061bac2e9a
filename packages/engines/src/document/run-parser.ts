import { realpath, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { StringDecoder } from "node:string_decoder";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { ReadContext } from "@mediabus/media/media-file";
import { type ProgramOptions, runProgram } from "@mediabus/media/run-program";
import { scratchPath } from "@mediabus/media/workspace";
import type { Report, Request, Task } from "./protocol.ts";

const mebibyte = 1024 * 1024;
const maxMemoryMebibytes = 512;
/** Of the entry's time, without a word from the parser. An ordinary page takes a hundredth of a second. */
const maxSilentShare = 1 / 6;
const maxPictureBytes = 64 * mebibyte;

/** All that the parser says of a document. If it dies or is stopped, the last report is a failure. */
export async function parse(entry: EngineEntry, context: ReadContext): Promise<Report[]> {
  const { pages = { first: 1, last: Number(entry.settings.maxPages) }, maxChars = Number.MAX_SAFE_INTEGER } = entry;
  const reports: Report[] = [];
  const decoder = new StringDecoder();
  let unfinished = "";
  const failure = await runParser({ task: "text", pages, maxChars }, entry, context, (chunk) => {
    const lines = (unfinished + decoder.write(chunk)).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) reports.push(JSON.parse(line));
  });
  return failure ? [...reports, { type: "failure", reason: failure.reason, message: failure.message }] : reports;
}

/** Saves a picture that the parser has named, and gives its path. A process for each keeps one bad page from the rest. */
export async function extractPicture(name: string, entry: EngineEntry, context: ReadContext): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const failure = await runParser({ task: "picture", name }, entry, context, (chunk) => {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxPictureBytes) throw new Failure("tooLarge", "The picture is too large.");
  });
  if (failure) throw failure;
  const path = scratchPath(context.workspace, "picture");
  await writeFile(path, chunks);
  return path;
}

async function runParser(
  task: Task,
  { timeoutSeconds }: EngineEntry,
  { source: { file }, workspace: { tools, signal } }: ReadContext,
  onOutput: NonNullable<ProgramOptions["onOutput"]>,
): Promise<Failure | undefined> {
  if (!tools.documentParserPath) throw new Error("The worker's image must set MEDIABUS_DOCUMENT_PARSER_PATH.");
  const [parser, path] = await Promise.all([realpath(tools.documentParserPath), realpath(file.path)]);
  const request: Request = { ...task, path, contentType: file.contentType };
  const maxSilentSeconds = Math.ceil(timeoutSeconds * maxSilentShare);
  const silence = new AbortController();
  using watchdog = setTimeout(() => silence.abort(), maxSilentSeconds * 1000);
  try {
    const result = await runProgram(process.execPath, [...confinement(parser, path), parser, JSON.stringify(request)], {
      env: {},
      signal: AbortSignal.any([signal, silence.signal]),
      maxMemoryBytes: maxMemoryMebibytes * mebibyte,
      onOutput(chunk) {
        watchdog.refresh();
        onOutput(chunk);
      },
    });
    if (result.ok) return undefined;
    if (result.exceeded || /out of memory|Invalid (string|array) length/.test(result.stderr)) {
      return tooLarge(`${maxMemoryMebibytes} MiB of memory`);
    }
    // Its own error would quote the document, so only how it ended is told.
    return new Failure(result.exitCode ? "unreadable" : "crashed", `The document's parser ${result.ending}.`);
  } catch (error) {
    if (silence.signal.aborted && !signal.aborted) return tooLarge(`${maxSilentSeconds} s for one page or part`);
    throw error;
  }
}

/** It can read its own code and the document. V8's limits stand in where the process's memory cannot be watched. */
function confinement(parser: string, document: string): string[] {
  return [
    "--permission",
    `--allow-fs-read=${dirname(parser)}`,
    `--allow-fs-read=${document}`,
    `--max-old-space-size=${maxMemoryMebibytes}`,
    `--wasm-max-mem-pages=${2 * maxMemoryMebibytes * 16}`,
    "--max-semi-space-size=2",
  ];
}

function tooLarge(cost: string): Failure {
  return new Failure("tooLarge", `The document takes more than ${cost} to read. Send a smaller or simpler one.`);
}
