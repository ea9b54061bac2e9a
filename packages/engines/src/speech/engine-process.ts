import { type ChildProcess, spawn } from "node:child_process";
import { addAbortListener } from "node:events";
import type { Socket } from "node:net";
import { availableParallelism } from "node:os";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { Failure } from "@mediabus/core/failure";
import { type Paced, uncounted } from "../pacing.ts";
import { type Account, Report } from "./reports.ts";

export interface SpeechTools {
  whisperEnginePath: string;
  whisperModelPath: string;
  parakeetModelPath?: string | undefined;
  detectorModelPath?: string | undefined;
  largerModelPath?: string | undefined;
}

/** Beyond this, the decoder's small steps cost more to share out than they gain. */
const maxThreads = 8;
const lambdaMegabytesPerVcpu = 1_769;

const env = {
  // A thread spins this many times for another before it sleeps. The default, 300,000, starves a busy machine.
  GOMP_SPINCOUNT: "3000",
  // Huge pages, where Linux offers them, make the model quicker to load and to read through.
  GLIBC_TUNABLES: "glibc.malloc.hugetlb=1",
};

const adviceBySignal: Record<string, string> = {
  SIGILL: "It needs a processor with AVX2, FMA and F16C, or a 64-bit Arm.",
  SIGKILL: "It may have run out of memory: give it more, or choose a smaller tools.media.audio.localModel.",
};

/** Lambda shows a function more cores than its share of time can keep busy, and waiting threads waste that share. */
export function threadCount(cores: number, lambdaMegabytes: string | undefined): number {
  const share = lambdaMegabytes ? Math.ceil(Number(lambdaMegabytes) / lambdaMegabytesPerVcpu) : cores;
  return Math.min(cores, share, maxThreads);
}

/** One run of the engine, which answers one request at a time. Only a request under way keeps Node alive. */
export class EngineProcess {
  readonly #tools: SpeechTools;
  readonly #child: ChildProcess;
  readonly #lines: AsyncIterator<string>;
  readonly #ended: Promise<Failure>;
  #isRunning = true;
  /** It starts by loading a model. */
  #isLoading = true;

  constructor(tools: SpeechTools) {
    const threads = threadCount(availableParallelism(), process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE);
    const [program = "", whisperModelPath = "", ...others] = pathsOf(tools);
    const child = spawn(program, [whisperModelPath, String(threads), ...others], {
      env: { ...env, MEDIABUS_CPU: process.env.MEDIABUS_CPU },
    });
    let lastWords = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      lastWords = (lastWords + text).slice(-300);
    });
    // A write fails only if the engine has ended, and the ending says more.
    child.stdin.on("error", () => {});
    child.on("exit", () => this.stop());
    this.#ended = new Promise((resolve) => {
      child.on("error", (error) => resolve(failure(`could not be started (${error.message})`)));
      child.on("close", (code, signal) => {
        if (signal) resolve(failure(`was killed by ${signal}`, adviceBySignal[signal] ?? "Try again."));
        else resolve(failure(`exited with code ${code} (${lastWords.trim()})`));
      });
    });
    this.#tools = tools;
    this.#child = child;
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    this.#isRunning = child.pid !== undefined;
    this.#keepNodeAlive(false);
  }

  serves(tools: SpeechTools): boolean {
    return this.#isRunning && isDeepStrictEqual(pathsOf(this.#tools), pathsOf(tools));
  }

  /** Gives each account of a recording as it comes, or throws a `Failure`. An abort ends the engine. */
  async *ask(fields: string[], paced: Paced): AsyncGenerator<Account> {
    using _abort = paced.signal && addAbortListener(paced.signal, () => this.stop());
    this.#keepNodeAlive(true);
    try {
      this.#child.stdin?.write(fields.map((field) => `${field.replaceAll("\0", " ")}\0`).join(""));
      for (;;) {
        const line = await (this.#isLoading ? uncounted(this.#lines.next(), paced) : this.#lines.next());
        if (line.done) throw await this.#ended;
        const report = Report.parse(JSON.parse(line.value));
        if ("error" in report) throw new Failure("cliError", `The speech engine failed: ${report.error}.`);
        paced.pace?.progress();
        this.#isLoading = "state" in report && report.state === "loading";
        if ("state" in report) continue;
        yield report;
        if (report.isLast) return;
      }
    } finally {
      this.#keepNodeAlive(false);
    }
  }

  stop(): void {
    if (this.#isRunning) this.#child.kill("SIGKILL");
    this.#isRunning = false;
  }

  #keepNodeAlive(isNeeded: boolean): void {
    const { stdin, stdout, stderr } = this.#child;
    for (const handle of [this.#child, ...([stdin, stdout, stderr] as Socket[])]) handle[isNeeded ? "ref" : "unref"]();
  }
}

function pathsOf(tools: SpeechTools): string[] {
  const { whisperEnginePath, whisperModelPath, parakeetModelPath, detectorModelPath, largerModelPath } = tools;
  return [whisperEnginePath, whisperModelPath, parakeetModelPath ?? "", detectorModelPath ?? "", largerModelPath ?? ""];
}

function failure(ending: string, advice = "Run `mediabus doctor`."): Failure {
  return new Failure("cliError", `The speech engine ${ending}. ${advice}`);
}
