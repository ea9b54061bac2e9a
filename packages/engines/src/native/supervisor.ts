import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { addAbortListener } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { Failure } from "@mediabus/core/failure";

export interface Command {
  program: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
}

interface Subject {
  /** Starts a sentence. */
  title: string;
  reason: Failure["reason"];
  /** For the signals that have a likely cause. */
  adviceBySignal?: Partial<Record<NodeJS.Signals, string>>;
}

/** One request's use of the program, which keeps Node alive until it is disposed of. */
interface Exchange extends Disposable {
  /** Nothing has been read from this run of the program yet. */
  isFirst: boolean;
  send(bytes: Uint8Array | string): void;
  /** Throws a `Failure` if the program ends first. */
  nextLine(): Promise<string>;
}

interface Run {
  command: string;
  child: ChildProcessWithoutNullStreams;
  lines: AsyncIterator<string>;
  /** Completes a sentence that starts with the title, and adds advice. */
  ending: Promise<string>;
  isUsed: boolean;
}

/**
 * Keeps a program running, so that its models stay loaded. If it dies, only the request under way fails, and the next
 * one starts it again. The program must end with its input, so that it never outlives us.
 */
export class Supervisor {
  readonly #subject: Subject;
  #run: Run | undefined;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  /** Lets the models load ahead of a request. A program that is running may be busy, so it is left alone. */
  warmUp(command: Command): void {
    this.#run ??= this.#start(command);
  }

  /** The caller sees to it that exchanges take turns. An abort ends the program. */
  open(command: Command, signal: AbortSignal | undefined): Exchange {
    if (this.#run && this.#run.command !== JSON.stringify(command)) this.#stop(this.#run.child);
    this.#run ??= this.#start(command);
    const { child, lines, ending, isUsed } = this.#run;
    const { title, reason } = this.#subject;
    this.#run.isUsed = true;
    const abort = signal && addAbortListener(signal, () => this.#stop(child));
    keepNodeAlive(child, true);
    return {
      isFirst: !isUsed,
      send: (bytes) => void child.stdin.write(bytes),
      async nextLine() {
        const line = await lines.next();
        if (line.done) throw new Failure(reason, `${title} ${await ending}`);
        return line.value;
      },
      [Symbol.dispose]() {
        abort?.[Symbol.dispose]();
        keepNodeAlive(child, false);
      },
    };
  }

  #start(command: Command): Run {
    const child = spawn(command.program, command.args, { env: command.env ?? {} });
    // A write fails only if the program has ended, and the ending says more.
    child.stdin.on("error", () => {});
    child.on("exit", () => this.#stop(child)).on("error", () => this.#stop(child));
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    keepNodeAlive(child, false);
    return { command: JSON.stringify(command), child, lines, ending: endingOf(child, this.#subject), isUsed: false };
  }

  #stop(child: ChildProcessWithoutNullStreams): void {
    if (child.pid !== undefined) child.kill("SIGKILL");
    if (this.#run?.child === child) this.#run = undefined;
  }
}

function endingOf(child: ChildProcessWithoutNullStreams, { adviceBySignal }: Subject): Promise<string> {
  const advice: Subject["adviceBySignal"] = {
    SIGILL: "It needs a processor with AVX2, FMA and F16C, or a 64-bit Arm.",
    SIGKILL: "Try again, and check the memory if it recurs.",
    ...adviceBySignal,
  };
  let lastWords = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    lastWords = (lastWords + text).slice(-300);
  });
  return new Promise((resolve) => {
    child.on("error", ({ message }) => resolve(`could not be started (${message}). Run \`mediabus setup\`.`));
    child.on("close", (code, signal) => {
      if (signal) resolve(`was killed by ${signal}. ${advice[signal] ?? "Try again."}`);
      else resolve(`exited with code ${code} (${lastWords.trim()}). Run \`mediabus doctor\`.`);
    });
  });
}

function keepNodeAlive(child: ChildProcessWithoutNullStreams, isNeeded: boolean): void {
  const pipes = [child.stdin, child.stdout, child.stderr] as Socket[];
  for (const handle of [child, ...pipes]) handle[isNeeded ? "ref" : "unref"]();
}
