import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { addAbortListener } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { Failure } from "@mediabus/core/failure";
import { type Paced, Turns, uncounted } from "../pacing.ts";

export interface Command {
  program: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
}

interface Run {
  command: string;
  child: ChildProcessWithoutNullStreams;
  answers: AsyncIterator<string>;
  /** Completes a sentence that starts with the program's name. */
  ending: Promise<string>;
}

/**
 * A program that keeps a model loaded, and writes a line once it is. A request is its length in four bytes and then its
 * bytes, and an answer is a line. If the program dies, only the request under way fails. It ends with its input, so it
 * never outlives us.
 */
export class Resident {
  readonly #title: string;
  readonly #turns = new Turns();
  #run: Run | undefined;

  constructor(title: string) {
    this.#title = title;
  }

  /** Requests take turns, since each uses every core. */
  ask(command: Command, parts: Uint8Array[], paced: Paced = {}): Promise<string> {
    const { pace, signal } = paced;
    return this.#turns.take(async () => {
      const isLoaded = this.#run?.command === JSON.stringify(command);
      const { child, answers, ending } = isLoaded && this.#run ? this.#run : this.#start(command);
      using _abort = signal && addAbortListener(signal, () => this.#stop(child));
      keepNodeAlive(child, true);
      if (!isLoaded) await uncounted(answers.next(), paced);
      const length = new Uint32Array([parts.reduce((total, part) => total + part.length, 0)]);
      for (const part of [new Uint8Array(length.buffer), ...parts]) child.stdin.write(part);
      const answer = await answers.next();
      if (answer.done) throw new Failure("crashed", `${this.#title} ${await ending}.`);
      keepNodeAlive(child, false);
      pace?.progress();
      return answer.value;
    }, paced);
  }

  #start(command: Command): Run {
    if (this.#run) this.#stop(this.#run.child);
    const child = spawn(command.program, command.args, { env: command.env ?? {} });
    let lastWords = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      lastWords = (lastWords + text).slice(-300);
    });
    // A write fails only if the program has ended, and the ending says more.
    child.stdin.on("error", () => {});
    child.on("exit", () => this.#stop(child)).on("error", () => this.#stop(child));
    const ending = new Promise<string>((resolve) => {
      child.on("error", ({ message }) => resolve(`could not be started (${message}). Run "mediabus setup"`));
      child.on("close", (code, signal) => {
        if (signal) resolve(`was killed by ${signal}. Try again, and check the memory if it recurs`);
        else resolve(`exited with code ${code} (${lastWords.trim()}). Run "mediabus doctor"`);
      });
    });
    const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    keepNodeAlive(child, false);
    this.#run = { command: JSON.stringify(command), child, answers, ending };
    return this.#run;
  }

  #stop(child: ChildProcessWithoutNullStreams): void {
    if (child.pid !== undefined) child.kill("SIGKILL");
    if (this.#run?.child === child) this.#run = undefined;
  }
}

function keepNodeAlive(child: ChildProcessWithoutNullStreams, isNeeded: boolean): void {
  const pipes = [child.stdin, child.stdout, child.stderr] as Socket[];
  for (const handle of [child, ...pipes]) handle[isNeeded ? "ref" : "unref"]();
}
