import { type ChildProcessByStdio, type SpawnOptions, spawn } from "node:child_process";
import { addAbortListener, once } from "node:events";
import type { Readable } from "node:stream";
import { killGroup, tieToOurLife, watchMemory } from "./process-group.ts";

const keptErrorBytes = 16 * 1024;

export interface ProgramOptions {
  /** The program's whole environment: it inherits nothing. */
  env: NodeJS.ProcessEnv;
  cwd?: string;
  signal?: AbortSignal;
  /** For standard output and standard error together. */
  maxOutputBytes?: number;
  maxMemoryBytes?: number;
  /** Takes standard output as it comes, uncapped, in place of `stdout`. To throw from it ends the program. */
  onOutput?: (chunk: Buffer) => void;
  /** Sees each line of standard error, which is then uncapped. To throw from it ends the program. */
  onLog?: (line: string) => void;
}

export interface ProgramResult {
  ok: boolean;
  /** Completes a sentence that starts with the program's name: "was killed by SIGILL". */
  ending: string;
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  /** The limit that the program was stopped for passing. */
  exceeded?: "output" | "memory";
  stdout: Buffer;
  /** Its end, where the cause of a failure usually stands. */
  stderr: string;
}

/**
 * Runs a program without a shell, and leaves no process of its group behind. However it ends is a result; only an
 * abort rejects, with the signal's reason.
 */
export async function runProgram(
  command: string,
  args: readonly string[],
  { env, cwd, signal, maxOutputBytes = 8 * 1024 * 1024, maxMemoryBytes, onOutput, onLog }: ProgramOptions,
): Promise<ProgramResult> {
  signal?.throwIfAborted();
  const child = await start(command, args, { env, cwd }).catch((error: NodeJS.ErrnoException) => error);
  if (child instanceof Error) {
    const ending = `could not be started (${child.code})`;
    return { ok: false, ending, exitCode: null, signal: null, stdout: Buffer.alloc(0), stderr: "" };
  }

  const pid = child.pid as number;
  const stdout: Buffer[] = [];
  let stderr = Buffer.alloc(0);
  let outputBytes = 0;
  let exceeded: ProgramResult["exceeded"];
  const refusal = new AbortController();
  const aborted = AbortSignal.any(signal ? [signal, refusal.signal] : [refusal.signal]);

  const stop = (limit?: ProgramResult["exceeded"]): void => {
    exceeded ??= limit;
    killGroup(pid);
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const count = (chunk: Buffer): void => {
    outputBytes += chunk.length;
    if (outputBytes > maxOutputBytes) stop("output");
  };

  const listen = (stream: Readable, take: (chunk: Buffer) => void): void => {
    stream.on("data", (chunk: Buffer) => {
      try {
        take(chunk);
      } catch (error) {
        refusal.abort(error);
      }
    });
  };

  listen(child.stdout, (chunk) => {
    if (onOutput) return onOutput(chunk);
    stdout.push(chunk);
    count(chunk);
  });
  const log = onLog ? byLine(onLog) : count;
  listen(child.stderr, (chunk) => {
    stderr = Buffer.concat([stderr, chunk]).subarray(-keptErrorBytes);
    log(chunk);
  });
  // What it left running in the background would hold the pipes open.
  child.once("exit", () => killGroup(pid));

  using _life = tieToOurLife(pid);
  using _memory = maxMemoryBytes ? watchMemory(pid, maxMemoryBytes, () => stop("memory")) : undefined;
  using _abort = addAbortListener(aborted, () => stop());
  await once(child, "close");
  aborted.throwIfAborted();

  const { exitCode, signalCode } = child;
  const endings = {
    output: `wrote more than ${maxOutputBytes} bytes and was stopped`,
    memory: `took more than ${maxMemoryBytes} bytes of memory and was stopped`,
    itself: signalCode ? `was killed by ${signalCode}` : `exited with code ${exitCode}`,
  };
  return {
    ok: exitCode === 0 && !exceeded,
    ending: endings[exceeded ?? "itself"],
    exitCode,
    signal: signalCode,
    exceeded,
    stdout: Buffer.concat(stdout),
    stderr: stderr.toString(),
  };
}

/** Turns a taker of lines into a taker of chunks. An overlong line loses its end. */
export function byLine(take: (line: string) => void): (chunk: Buffer) => void {
  let unfinished = "";
  return (chunk) => {
    const lines = (unfinished + chunk.toString("latin1")).split("\n");
    unfinished = (lines.pop() ?? "").slice(0, keptErrorBytes);
    for (const line of lines) take(line);
  };
}

type Child = ChildProcessByStdio<null, Readable, Readable>;

/** Node throws some failures to start, such as an overlong argument, and emits the others. */
async function start(command: string, args: readonly string[], options: SpawnOptions): Promise<Child> {
  const child = spawn(command, args, { ...options, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  await once(child, "spawn");
  return child;
}
