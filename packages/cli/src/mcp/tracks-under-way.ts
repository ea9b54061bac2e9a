import { setTimeout as sleep } from "node:timers/promises";
import type { ApiAnswer } from "@mediabus/core/api/envelope";

type Answer = ApiAnswer<object> & { isError?: boolean };

/** Many clients give up on a call after a minute, whatever progress it reports. */
const patienceMs = 45_000;

const stillRunning: Answer = {
  text: "The track is still being made. Call music_generate with action=status until it has ended, and do not ask for it again.",
  details: { state: "running" },
};

/** The tracks of a server with no session. Each is paid for, so it outlives the call that asked for it. */
export class TracksUnderWay {
  /** By request, the oldest first. One stays until its answer has been given. */
  readonly #tracks = new Map<string, { answer: Promise<Answer>; stop: AbortController }>();

  /** A repeat of a request that is under way waits for the same track. `call` aborts if the client gives up. */
  start(request: object, make: (stop: AbortSignal) => Promise<Answer>, call: AbortSignal): Promise<Answer> {
    const key = JSON.stringify(request);
    if (!this.#tracks.has(key)) {
      const stop = new AbortController();
      this.#tracks.set(key, { answer: make(stop.signal), stop });
    }
    return this.#await(key, call);
  }

  /** Of the oldest, if there is any. */
  status(call: AbortSignal): Promise<Answer> | undefined {
    const [key] = this.#tracks.keys();
    return key === undefined ? undefined : this.#await(key, call);
  }

  cancel(call: AbortSignal): Promise<Answer> | undefined {
    const [track] = this.#tracks.values();
    track?.stop.abort();
    return this.status(call);
  }

  async #await(key: string, call: AbortSignal): Promise<Answer> {
    const answer = this.#tracks.get(key)?.answer;
    const waited = sleep(patienceMs, undefined, { ref: false, signal: call }).catch(() => {});
    if (!answer || !(await Promise.race([Promise.allSettled([answer]), waited])) || call.aborted) return stillRunning;
    this.#tracks.delete(key);
    return answer;
  }
}
