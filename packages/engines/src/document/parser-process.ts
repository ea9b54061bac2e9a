import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { addAbortListener } from "node:events";
import { realpathSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname } from "node:path";
import { Failure } from "@mediabus/core/failure";
import { killGroup, tieToOurLife, watchMemory } from "@mediabus/media/process-group";
import { type Answer, bodyBytesOf, frameHeadBytes, frameOf, type Report, type Request, unframed } from "./protocol.ts";

const mebibyte = 1024 * 1024;
const maxMemoryMebibytes = 512;
/** Memory that one document has left behind would count against the next. */
const maxRestingBytes = 192 * mebibyte;
/** Only a picture comes near it. */
const maxAnswerBytes = 64 * mebibyte;

export interface Exchange {
  request: Request;
  readBlock(index: number): Buffer;
  onReports(reports: Report[], bytes: Buffer): void;
  maxSilentSeconds: number;
  signal: AbortSignal;
}

/** A parser that waits for documents. At rest it does not keep Node alive, and it ends when its input closes. */
export class ParserProcess {
  /** False once it has ended, or met a fault. */
  isSound = true;
  readonly #child: ChildProcessWithoutNullStreams;
  #received: Buffer[] = [];
  #receivedBytes = 0;
  #awaitedBytes = frameHeadBytes;
  #isOutOfMemory = false;
  #listener?: { take(answer: Answer, bytes: Buffer): void; fail(error: unknown): void };

  constructor(path: string) {
    const parser = realpathSync(path);
    const child = spawn(process.execPath, [...confinement(parser), parser], { env: {}, detached: true });
    this.#child = child;
    child.on("error", () => this.#fail(new Failure("crashed", "The document's parser could not be started.")));
    child.on("close", (code, signal) => this.#fail(this.#failureOf(code, signal)));
    // How it ended says more than a broken pipe does.
    child.stdin.on("error", () => {});
    child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    // Its errors would quote the document, so none is kept.
    child.stderr.on("data", (chunk: Buffer) => {
      this.#isOutOfMemory ||= /out of memory|Invalid (string|array) length/.test(chunk.toString());
    });
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket).unref();
  }

  /** Gives the bytes of the last answer. Rejects with a `Failure` if the parser dies, or with the signal's reason. */
  async run({ request, readBlock, onReports, maxSilentSeconds, signal }: Exchange): Promise<Buffer> {
    const { pid, stdin } = this.#child;
    const { promise, resolve, reject } = Promise.withResolvers<Buffer>();
    const firstBlock = readBlock(0);
    // This timer is also what keeps Node alive meanwhile.
    using watchdog = setTimeout(
      () => this.#fail(tooLarge(`${maxSilentSeconds} s for one page or part`)),
      maxSilentSeconds * 1000,
    );
    this.#listener = {
      fail: reject,
      take: ({ reports, wantedBlock, memoryBytes }, bytes) => {
        watchdog.refresh();
        onReports(reports, bytes);
        if (reports.some(isFault) || (memoryBytes ?? 0) > maxRestingBytes) this.isSound = false;
        if (wantedBlock !== undefined) stdin.write(frameOf(null, readBlock(wantedBlock)));
        if (memoryBytes !== undefined) resolve(bytes);
      },
    };
    // Its memory will hold the password, and what that has opened.
    if (request.password) this.isSound = false;
    using _life = pid ? tieToOurLife(pid) : undefined;
    using _memory = pid ? watchMemory(pid, maxMemoryMebibytes * mebibyte, () => this.#fail(outOfMemory())) : undefined;
    using _abort = addAbortListener(signal, () => this.#fail(signal.reason));
    stdin.write(frameOf(request, firstBlock));
    return await promise.finally(() => (this.#listener = undefined));
  }

  end(): void {
    const { pid, exitCode, signalCode } = this.#child;
    this.isSound = false;
    if (pid && exitCode === null && signalCode === null) killGroup(pid);
  }

  #fail(error: unknown): void {
    this.end();
    this.#listener?.fail(error);
    this.#listener = undefined;
  }

  #failureOf(code: number | null, signal: string | null): Failure {
    if (this.#isOutOfMemory) return outOfMemory();
    const ending = signal ? `was killed by ${signal}` : `exited with code ${code}`;
    return new Failure(code ? "unreadable" : "crashed", `The document's parser ${ending}.`);
  }

  #receive(chunk: Buffer): void {
    this.#received.push(chunk);
    this.#receivedBytes += chunk.length;
    if (this.#receivedBytes < this.#awaitedBytes) return;
    let rest = this.#received.length > 1 ? Buffer.concat(this.#received) : chunk;
    try {
      for (;;) {
        this.#awaitedBytes = frameHeadBytes + (rest.length < frameHeadBytes ? 0 : bodyBytesOf(rest));
        if (this.#awaitedBytes > maxAnswerBytes) throw new Failure("tooLarge", "The picture is too large.");
        if (rest.length < this.#awaitedBytes) break;
        this.#listener?.take(...unframed<Answer>(rest, rest.subarray(frameHeadBytes, this.#awaitedBytes)));
        rest = rest.subarray(this.#awaitedBytes);
      }
    } catch (error) {
      // A syntax error would quote the document.
      this.#fail(error instanceof SyntaxError ? new Failure("crashed", "The document's parser broke down.") : error);
    }
    [this.#received, this.#receivedBytes] = [rest.length > 0 ? [rest] : [], rest.length];
  }
}

function isFault(report: Report): boolean {
  return report.type === "failure" || (report.type === "loss" && ["damaged", "unreadPages"].includes(report.loss.code));
}

/** It can read its own code and nothing else. V8's limits stand in where the process's memory cannot be watched. */
function confinement(parser: string): string[] {
  return [
    "--permission",
    `--allow-fs-read=${dirname(parser)}`,
    "--disallow-code-generation-from-strings",
    `--max-old-space-size=${maxMemoryMebibytes}`,
    `--wasm-max-mem-pages=${2 * maxMemoryMebibytes * 16}`,
    "--max-semi-space-size=8",
  ];
}

function outOfMemory(): Failure {
  return tooLarge(`${maxMemoryMebibytes} MiB of memory`);
}

function tooLarge(cost: string): Failure {
  return new Failure("tooLarge", `The document takes more than ${cost} to read. Send a smaller or simpler one.`);
}
