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
/** A longer timer would fire at once. */
const maxTimerMs = 2 ** 31 - 1;

interface Clock extends Disposable {
  pace: Pace;
  timeUp: AbortSignal;
  /** Whether `endsAt` comes first, and not the limit. */
  isAtEnd(): boolean;
}

/** Keeps the time of one piece of work. Once it has been told to wrap up, nothing wins it more. */
export function startClock({ seconds, isForStalls, endsAt = Infinity }: TimeLimit): Clock {
  const [wrapUp, timeUp] = [new AbortController(), new AbortController()];
  const limitMs = seconds * 1000;
  const wrapUpMs = Math.min(limitMs / 10, (endsAt - performance.now()) / 10, maxWrapUpMs);
  let dueAt = performance.now() + limitMs;
  let pauses = 0;
  let pausedAt = 0;
  let isAtEnd = false;
  let isOver = false;
  let timers: NodeJS.Timeout[] = [];

  function plan(): void {
    if (isOver || wrapUp.signal.aborted) return;
    timers.forEach(clearTimeout);
    isAtEnd = pauses > 0 || endsAt <= dueAt;
    const leftMs = (isAtEnd ? endsAt : dueAt) - performance.now();
    timers = leftMs > maxTimerMs ? [] : [abortIn(leftMs - wrapUpMs, wrapUp), abortIn(leftMs, timeUp)];
  }

  plan();
  return {
    timeUp: timeUp.signal,
    isAtEnd: () => isAtEnd,
    pace: {
      wrapUp: wrapUp.signal,
      progress() {
        if (!isForStalls) return;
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
      timers.forEach(clearTimeout);
    },
  };
}

function abortIn(ms: number, controller: AbortController): NodeJS.Timeout {
  return setTimeout(() => controller.abort(new DOMException("Time ran out", "TimeoutError")), Math.max(ms, 0)).unref();
}
