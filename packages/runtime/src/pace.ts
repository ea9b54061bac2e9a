import type { Pace } from "@mediabus/media/media-file";

export interface TimeLimit {
  seconds: number;
  /** Progress starts the time again. */
  isForStalls?: boolean;
  /** When the work must be over in any case, by `performance.now()`. */
  endsAt?: number;
}

/** Work is told to wrap up this far ahead of its end: a tenth of its time, and no more than this. */
const maxWrapUpMs = 5000;

interface Clock extends Disposable {
  pace: Pace;
  timeUp: AbortSignal;
  /** Whether `endsAt` comes first, and not the limit. */
  isAtEnd(): boolean;
}

/** Keeps the time of one piece of work. */
export function startClock({ seconds, isForStalls, endsAt = Infinity }: TimeLimit): Clock {
  const [wrapUp, timeUp] = [new AbortController(), new AbortController()];
  const limitMs = seconds * 1000;
  let dueAt = performance.now() + limitMs;
  let pauses = 0;
  let pausedAt = 0;
  let timers: NodeJS.Timeout[] = [];
  let isOver = false;

  function stop(): void {
    for (const timer of timers) clearTimeout(timer);
  }

  function plan(): void {
    stop();
    const leftMs = Math.min(pauses > 0 ? Infinity : dueAt, endsAt) - performance.now();
    if (isOver || leftMs === Infinity) return;
    const aheadMs = Math.min(limitMs / 10, leftMs / 2, maxWrapUpMs);
    timers = [abortIn(leftMs - aheadMs, wrapUp), abortIn(leftMs, timeUp)];
  }

  plan();
  return {
    timeUp: timeUp.signal,
    isAtEnd: () => endsAt <= dueAt,
    pace: {
      wrapUp: wrapUp.signal,
      progress() {
        if (!isForStalls || wrapUp.signal.aborted) return;
        dueAt = (pauses > 0 ? pausedAt : performance.now()) + limitMs;
        plan();
      },
      async uncounted(work) {
        if (pauses++ === 0) pausedAt = performance.now();
        plan();
        try {
          return await work;
        } finally {
          if (--pauses === 0) dueAt += performance.now() - pausedAt;
          plan();
        }
      },
    },
    [Symbol.dispose]() {
      isOver = true;
      stop();
    },
  };
}

function abortIn(ms: number, controller: AbortController): NodeJS.Timeout {
  return setTimeout(() => controller.abort(new DOMException("Time ran out", "TimeoutError")), Math.max(ms, 0)).unref();
}
