import { vi } from "vitest";

/** A pace with no clock behind it, which notes what an engine tells it. */
export function testPace(wrapUp = new AbortController().signal) {
  let [pauses, uncountedMs] = [0, 0];
  return {
    wrapUp,
    progress: vi.fn(),
    async uncounted<Value>(work: Promise<Value>) {
      const start = performance.now();
      pauses++;
      try {
        return await work;
      } finally {
        pauses--;
        uncountedMs += performance.now() - start;
      }
    },
    isCounting: () => pauses === 0,
    uncountedMs: () => uncountedMs,
  };
}
