import { useEffect, useState } from "preact/hooks";
import { areChangesTold, onChange } from "../api/changes.ts";
import { isPassing } from "../api/request.ts";

export interface Loaded<Value> {
  /** The latest, which stays while a newer one is on its way. */
  value?: Value;
  /** Beside a value, it means that the value may be out of date, and that asking goes on. */
  error?: unknown;
  isLoading: boolean;
  reload(): void;
}

export interface Load {
  signal: AbortSignal;
  /** Seconds for which the server may wait for the end. It is 0 the first time, and while changes are told. */
  wait: number;
}

export interface Following<Value> {
  /** Whose changes count. With none, all do. */
  id?: string;
  /** How soon to ask again where no stream tells of changes. Nothing once the value is final. */
  pollSeconds(value: Value): number | undefined;
  /** The stream misses some of its changes, so asking goes on beside it. */
  isUntold?: boolean;
  /** To show until the first answer. */
  known?: Value;
}

const waitSeconds = 2;
/** The stream drops changes for a reader that falls behind. */
const toldPollSeconds = 30;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Loads a value whenever `inputs` change, and with `following` also whenever it changes. */
export function useLoaded<Value>(
  load: (load: Load) => Promise<Value>,
  inputs: unknown[],
  following?: Following<NoInfer<Value>>,
): Loaded<Value> {
  const [state, setState] = useState<Omit<Loaded<Value>, "reload">>({ value: following?.known, isLoading: true });
  const [reloads, setReloads] = useState(0);

  /** Gives the seconds until the next round, if there is one. */
  async function loadOnce(signal: AbortSignal, isFirst: boolean): Promise<number | undefined> {
    try {
      const value = await load({ signal, wait: isFirst || areChangesTold() ? 0 : waitSeconds });
      if (signal.aborted) return undefined;
      setState({ value, isLoading: false });
      const seconds = following?.pollSeconds(value);
      return seconds && areChangesTold() && !following?.isUntold ? toldPollSeconds : seconds;
    } catch (error) {
      if (signal.aborted) return undefined;
      const goesOn = !isFirst && isPassing(error);
      setState(({ value }) => ({ value: goesOn ? value : undefined, error, isLoading: false }));
      return goesOn ? waitSeconds : undefined;
    }
  }

  async function follow(signal: AbortSignal): Promise<void> {
    setState(({ value }) => ({ value, isLoading: true }));
    const done = new AbortController();
    let wake = (): void => undefined;
    for (let round = 0; !signal.aborted; round += 1) {
      const { promise: change, resolve } = Promise.withResolvers<void>();
      wake = resolve;
      const startedAt = Date.now();
      const seconds = await loadOnce(signal, round === 0);
      if (!seconds) break;
      // A stream that opens tells of a change, so none falls between the first answer and it.
      if (round === 0) onChange((id) => concerns(id, following?.id) && wake(), AbortSignal.any([signal, done.signal]));
      const tookMs = Date.now() - startedAt;
      // A busy server's changes must not keep it busy with this page.
      const rest = sleep(areChangesTold() ? 2 * tookMs + 100 : 100);
      await Promise.all([rest, Promise.race([change, sleep(seconds * 1000 - tookMs)])]);
    }
    done.abort();
  }

  useEffect(() => {
    const gone = new AbortController();
    follow(gone.signal);
    return () => gone.abort();
  }, [...inputs, reloads]);

  return { ...state, reload: () => setReloads((count) => count + 1) };
}

function concerns(changedId?: string, followedId?: string): boolean {
  return !changedId || !followedId || changedId === followedId;
}
