import { useEffect, useState } from "preact/hooks";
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
  /** Seconds to wait for a change. It is 0 the first time. */
  wait: number;
}

const waitSeconds = 2;

export const sleep = (seconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Loads a value whenever `inputs` change, and again and again while it `isUnfinished`. */
export function useLoaded<Value>(
  load: (load: Load) => Promise<Value>,
  inputs: unknown[],
  isUnfinished?: (value: Value) => boolean,
): Loaded<Value> {
  const [state, setState] = useState<Omit<Loaded<Value>, "reload">>({ isLoading: true });
  const [reloads, setReloads] = useState(0);

  async function follow(signal: AbortSignal): Promise<void> {
    setState(({ value }) => ({ value, isLoading: true }));
    for (let wait = 0; !signal.aborted; wait = waitSeconds) {
      // An answer or an error that comes at once must not make a busy loop.
      const pause = sleep(wait);
      try {
        const value = await load({ signal, wait });
        if (signal.aborted) return;
        setState({ value, isLoading: false });
        if (!isUnfinished?.(value)) return;
      } catch (error) {
        if (signal.aborted) return;
        const goesOn = wait > 0 && isPassing(error);
        setState(({ value }) => ({ value: goesOn ? value : undefined, error, isLoading: false }));
        if (!goesOn) return;
      }
      await pause;
    }
  }

  useEffect(() => {
    const gone = new AbortController();
    follow(gone.signal);
    return () => gone.abort();
  }, [...inputs, reloads]);

  return { ...state, reload: () => setReloads((count) => count + 1) };
}
