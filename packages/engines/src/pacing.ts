import { addAbortListener } from "node:events";
import type { Loss } from "@mediabus/core/loss";
import type { Pace } from "@mediabus/media/media-file";
import type { Workspace } from "@mediabus/media/workspace";
import pLimit, { type LimitFunction } from "p-limit";

/** Work with no pace has no clock to stop, and is never told to wrap up. */
export interface Paced {
  pace?: Pace;
  signal?: AbortSignal;
}

export type PacedWorkspace = Workspace & Paced;

export const uncounted = <Value>(work: Promise<Value>, { pace }: Paced): Promise<Value> =>
  pace?.uncounted(work) ?? work;

/** Has whatever obeys the signal stop as soon as it is time to wrap up. */
export function stoppingAtWrapUp<Given extends Paced>(given: Given): Given {
  return { ...given, signal: AbortSignal.any([given.signal, given.pace?.wrapUp].flatMap((signal) => signal ?? [])) };
}

/** Gives nothing for work that was stopped to wrap up. */
export function unlessWrappedUp<Value>(work: Promise<Value>, { pace }: Paced): Promise<Value | undefined> {
  return work.catch((error) => {
    if (!pace?.wrapUp.aborted || error !== pace.wrapUp.reason) throw error;
    return undefined;
  });
}

/** Stops waiting for work that goes on without us, such as a download. */
export async function untilAborted<Value>(work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  const aborted = Promise.withResolvers<never>();
  using _listener = signal && addAbortListener(signal, () => aborted.reject(signal.reason));
  return await Promise.race([work, aborted.promise]);
}

/** What wrapping up has cost. `lack` is the start of a sentence. */
export function outOfTime(code: Loss["code"], lack: string): Loss {
  return { code, message: `${lack}, since time ran out.`, advice: "Raise timeoutSeconds if this recurs." };
}

interface Requests {
  waiting: number;
  running: number;
  pause?: PromiseWithResolvers<void>;
}

/** Shares a model among jobs. A job's clock stands still while it waits behind others, but not behind itself. */
export class Turns {
  readonly #limit: LimitFunction;
  readonly #requests = new WeakMap<Pace, Requests>();

  constructor(places = 1) {
    this.#limit = pLimit(places);
  }

  take<Value>(work: () => Promise<Value>, { pace, signal }: Paced): Promise<Value> {
    this.#count(pace, 1, 0);
    const turn = this.#limit(async () => {
      this.#count(pace, -1, 1);
      try {
        signal?.throwIfAborted();
        return await work();
      } finally {
        this.#count(pace, 0, -1);
      }
    });
    return untilAborted(turn, signal);
  }

  #count(pace: Pace | undefined, waiting: number, running: number): void {
    if (!pace) return;
    const own = this.#requests.get(pace) ?? { waiting: 0, running: 0 };
    this.#requests.set(pace, own);
    own.waiting += waiting;
    own.running += running;
    const isKeptWaiting = own.waiting > 0 && own.running === 0;
    if (isKeptWaiting && !own.pause) {
      own.pause = Promise.withResolvers();
      pace.uncounted(own.pause.promise);
    } else if (!isKeptWaiting) {
      own.pause?.resolve();
      own.pause = undefined;
    }
  }
}
