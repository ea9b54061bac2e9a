import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { startClock } from "./pace.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const sleep = (seconds: number) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** When the work is told to wrap up and when it is stopped, in seconds, within the first hour. */
async function endsOf({ endsIn = Infinity, ...limit }, work = async (_) => {}) {
  const start = performance.now();
  using clock = startClock({ seconds: 60, ...limit, endsAt: start + endsIn * 1000 });
  const ends = [];
  for (const signal of [clock.pace.wrapUp, clock.timeUp]) {
    signal.addEventListener("abort", () => ends.push((performance.now() - start) / 1000));
  }
  work(clock.pace);
  await vi.advanceTimersByTimeAsync(3_600_000);
  return ends.length > 0 ? [...ends, clock.isAtEnd() ? "end" : "limit"] : [];
}

const progressFor = (seconds: number) => async (pace) => {
  for (let second = 0; second < seconds; second++) await sleep(1).then(pace.progress);
};

test("work is told to wrap up a tenth of its time ahead, and at most five seconds", async () => {
  expect(await endsOf({ seconds: 10 })).toEqual([9, 10, "limit"]);
  expect(await endsOf({ seconds: 600 })).toEqual([595, 600, "limit"]);
  expect(await endsOf({ endsIn: 20 })).toEqual([18, 20, "end"]);
  expect(await endsOf({ endsIn: -1 })).toEqual([0, 0, "end"]);
});

test("progress starts a limit on stalls again, and no other", async () => {
  expect(await endsOf({ isForStalls: true }, progressFor(200))).toEqual([255, 260, "limit"]);
  expect(await endsOf({}, progressFor(200))).toEqual([55, 60, "limit"]);
});

test("steady progress takes nothing from the time to wrap up before the end", async () => {
  expect(await endsOf({ isForStalls: true, endsIn: 100.5 }, progressFor(200))).toEqual([95.5, 100.5, "end"]);
});

test("waits do not count, and those that overlap are taken off once", async () => {
  const waits = async (pace) => {
    await sleep(10);
    pace.uncounted(sleep(100));
    await sleep(50);
    await pace.uncounted(sleep(150).then(() => Promise.reject(new Error("refused")))).catch(() => {});
  };
  expect(await endsOf({}, waits)).toEqual([255, 260, "limit"]);
});

test("progress during a wait leaves the whole limit for after it", async () => {
  const work = (pace) => sleep(30).then(() => pace.uncounted(progressFor(100)(pace)));
  expect(await endsOf({ isForStalls: true }, work)).toEqual([185, 190, "limit"]);
});

test("only the end stops a wait, however far off it is", async () => {
  const forever = (pace) => pace.uncounted(new Promise(() => {}));
  expect(await endsOf({ endsIn: 300 }, forever)).toEqual([295, 300, "end"]);
  expect(await endsOf({ endsIn: 30 * 86_400 }, forever)).toEqual([]);
});

test("nothing wins more time after the call to wrap up", async () => {
  const late = (pace) => sleep(56).then(() => pace.uncounted(progressFor(100)(pace)));
  expect(await endsOf({ isForStalls: true }, late)).toEqual([55, 60, "limit"]);
});

test("a clock that is disposed of leaves no timer, though a wait ends later", async () => {
  const clock = startClock({ seconds: 60 });
  const wait = clock.pace.uncounted(Promise.resolve());
  clock[Symbol.dispose]();
  await wait;
  expect(vi.getTimerCount()).toBe(0);
});
