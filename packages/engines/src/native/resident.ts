import { type Paced, Turns, uncounted } from "../pacing.ts";
import { type Command, Supervisor } from "./supervisor.ts";

/**
 * A program with one model, which writes a line once that is loaded. A request is its length in four bytes and then its
 * bytes, and an answer is a line.
 */
export class Resident {
  readonly #supervisor: Supervisor;
  readonly #turns = new Turns();

  constructor(title: string) {
    this.#supervisor = new Supervisor({ title, reason: "crashed" });
  }

  /** Requests take turns, since each uses every core. */
  ask(command: Command, parts: Uint8Array[], paced: Paced = {}): Promise<string> {
    return this.#turns.take(async () => {
      using exchange = this.#supervisor.open(command, paced.signal);
      if (exchange.isFirst) await uncounted(exchange.nextLine(), paced);
      const length = new Uint32Array([parts.reduce((total, part) => total + part.length, 0)]);
      for (const part of [new Uint8Array(length.buffer), ...parts]) exchange.send(part);
      const answer = await exchange.nextLine();
      paced.pace?.progress();
      return answer;
    }, paced);
  }
}
