import { createReadStream } from "node:fs";
import { appendFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { Failure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import { formatOf } from "./formats.ts";
import { maxImagePixels, maxSeconds, tooManyPixels } from "./limits.ts";
import { type ProgramOptions, type ProgramResult, runProgram } from "./run-program.ts";
import { scratchPath, type Workspace } from "./workspace.ts";

/** Leaves a 3 GB worker room to report what happened. */
const maxMemoryBytes = 2_400_000_000;

/** A file for ffmpeg to read. Always a path: from a pipe, an MP4 can decode to nothing and still exit with 0. */
export interface Source extends Pick<LocalFile, "path" | "contentType"> {
  /** Set where the type alone does not settle it. */
  demuxer?: string;
  /** Set where only these bytes of the file are meant. `end` is exclusive. */
  range?: { start: number; end: number };
}

export interface Command extends Pick<ProgramOptions, "onOutput" | "onLog"> {
  source: Source;
  /** Input 1, for a command that joins two files. */
  second?: Source;
  /** Options that apply to the source, and so go before it. */
  inputOptions?: readonly string[];
  args: readonly string[];
}

export async function ffmpeg(command: Command, workspace: Workspace): Promise<ProgramResult> {
  // By default ffmpeg closes up a pause of over ten seconds in a stream, and disbelieves a very long one elsewhere.
  const keepPauses = ["-dts_delta_threshold", `${maxSeconds}`, "-dts_error_threshold", "1e9"];
  const inputOptions = ["-nostdin", "-y", ...keepPauses, ...(command.inputOptions ?? [])];
  return run("ffmpeg", { ...command, inputOptions }, workspace);
}

export async function ffprobe(command: Command, workspace: Workspace): Promise<ProgramResult> {
  return run("ffprobe", command, workspace);
}

/** Writes a new file of the given type, the same bytes on every run, and without the source's metadata. */
export async function convert(command: Command, contentType: string, workspace: Workspace): Promise<LocalFile> {
  const path = scratchPath(workspace, formatOf(contentType).extension);
  const plain = ["-map_metadata", "-1", "-map_chapters", "-1", "-bitexact"];
  const single = contentType.startsWith("image/") ? ["-frames:v", "1", "-update", "1"] : [];
  const { stderr } = await ffmpeg(
    { ...command, args: [...command.args, ...plain, ...single, `file:${resolve(path)}`] },
    workspace,
  );
  const written = await stat(path).catch(() => undefined);
  if (!written?.size) throw unreadable(stderr);
  return { path, contentType, bytes: written.size };
}

/** Puts files of our own making end to end, by adding to the first. */
export async function concatenate([first, ...others]: readonly LocalFile[]): Promise<LocalFile> {
  const { path, contentType } = first as LocalFile;
  for (const other of others) await appendFile(path, createReadStream(other.path));
  return { path, contentType, bytes: (await stat(path)).size };
}

async function run(name: "ffmpeg" | "ffprobe", command: Command, workspace: Workspace): Promise<ProgramResult> {
  const { source, second, inputOptions = [], args, onOutput, onLog } = command;
  const result = await runProgram(
    workspace.tools[`${name}Path`],
    ["-v", "level+error", ...inputOptions, ...input(source), ...(second ? input(second) : []), ...args],
    { env: {}, signal: workspace.signal, maxMemoryBytes, onOutput, onLog },
  );
  const stderr = result.stderr.replaceAll(urlOf(source), "the file").replaceAll(`${resolve(workspace.directory)}/`, "");
  if (!result.ok) throw failureOf(name, { ...result, stderr });
  return { ...result, stderr };
}

/** Naming the demuxer keeps ffmpeg from taking the file for a playlist, or its name for a pattern. */
function input(source: Source): string[] {
  const demuxer = source.demuxer ?? formatOf(source.contentType).demuxer;
  const protocols = source.range ? "file,subfile" : "file";
  const confined = ["-protocol_whitelist", protocols, "-format_whitelist", demuxer, "-f", demuxer];
  // These describe a track only where it starts, which may be long after the others.
  const patient = ["mpegts", "mpeg", "flv"].includes(demuxer) ? ["-analyzeduration", "3600M", "-probesize", "20M"] : [];
  return [...confined, ...patient, "-i", urlOf(source)];
}

function urlOf({ path, range }: Source): string {
  return `${range ? `subfile,,start,${range.start},end,${range.end},,:` : ""}file:${resolve(path)}`;
}

function failureOf(name: string, { exceeded, exitCode, signal, ending, stderr }: ProgramResult): Failure {
  if (exceeded === "memory")
    return new Failure("tooLarge", "Decoding takes over 2.4 GB of memory. Send a smaller copy.");
  if (exceeded === "output") return unreadable(stderr);
  if (signal) return new Failure("crashed", `${name} ${ending}. Try again, and check the memory if it recurs.`);
  if (exitCode === null) return new Failure("crashed", `${name} ${ending}. Run "mediabus setup".`);
  // ffmpeg catches SIGTERM and SIGINT, and answers them with this code.
  if (exitCode === 255) return new Failure("crashed", `${name} was stopped by SIGTERM or SIGINT. Try again.`);
  if (stderr.includes("No space left")) return new Failure("crashed", `${name} ran out of scratch space. Add more.`);
  return unreadable(stderr);
}

/** A failure that quotes ffmpeg's first complaint, which is the cause; the later ones are its effects. */
export function unreadable(stderr: string, maxPixels = maxImagePixels): Failure {
  const [, width, height] = /Picture size (\d+)x(\d+)/.exec(stderr) ?? [];
  if (Number(width) * Number(height) > maxPixels) return tooManyPixels(Number(width), Number(height), maxPixels);

  const [, complaint] = /\[(?:error|fatal)\] (.*)/.exec(stderr) ?? [];
  if (/moov atom not found/.test(stderr)) {
    return new Failure("unreadable", "The recording was cut off before its end was saved. Send it again, whole.");
  }
  const cause = complaint?.replace(/[^ -~]|\.$/g, "").slice(0, 160) ?? "it holds nothing to decode";
  return new Failure("unreadable", `The file is damaged or incomplete (${cause}). Send it again.`);
}
