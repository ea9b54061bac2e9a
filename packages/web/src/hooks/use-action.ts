import { useRef, useState } from "preact/hooks";

export interface Action {
  isBusy: boolean;
  error?: unknown;
  /** Does nothing while earlier work is under way, so a double click counts once. */
  run(work: () => Promise<unknown>): Promise<void>;
  /** Drops an error that the user has moved on from. */
  clear(): void;
}

/** The state of something that a user asked for. Work that the user aborts is no error. */
export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, "isBusy" | "error">>({ isBusy: false });
  const isRunning = useRef(false);

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: error instanceof Error && error.name === "AbortError" ? undefined : error });
    }
    isRunning.current = false;
  }
  return { ...state, run, clear: () => setState(({ isBusy }) => ({ isBusy })) };
}
