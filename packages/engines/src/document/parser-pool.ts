import { addAbortListener } from "node:events";
import { availableParallelism } from "node:os";
import type { Pace } from "@mediabus/media/media-file";
import pLimit from "p-limit";
import { type Exchange, ParserProcess } from "./parser-process.ts";

const maxResting = 4;
const maxRestMs = 60_000;
/** More than the cores of a small machine, so that a slow document or two do not hold up the rest. */
const atWork = pLimit(Math.max(4, availableParallelism()));

interface Resting {
  parser: ParserProcess;
  /** Its code, and whose files it has seen. */
  path: string;
  owner?: string;
  expiry: NodeJS.Timeout;
}

/** The one that has waited longest is first. */
const resting: Resting[] = [];

/** Starting a parser takes a hundred times as long as a small document does, so each is kept for its owner's next. */
export async function runInParser(
  path: string,
  owner: string | undefined,
  pace: Pace,
  exchange: Exchange,
): Promise<Buffer> {
  using _turn = await takeTurn(pace, exchange.signal);
  const warm = resting.findLast((one) => one.path === path && one.owner === owner && one.parser.isSound);
  const parser = warm ? wake(warm) : new ParserProcess(path);
  try {
    return await parser.run(exchange);
  } finally {
    if (parser.isSound) rest({ parser, path, owner });
    else parser.end();
  }
}

async function takeTurn(pace: Pace, signal: AbortSignal): Promise<Disposable> {
  signal.throwIfAborted();
  const [start, end] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const mustWait = atWork.activeCount + atWork.pendingCount >= atWork.concurrency;
  void atWork(() => {
    start.resolve();
    return end.promise;
  });
  using _abort = addAbortListener(signal, () => {
    start.reject(signal.reason);
    end.resolve();
  });
  await (mustWait ? pace.uncounted(start.promise) : start.promise);
  return { [Symbol.dispose]: end.resolve };
}

function rest(kept: Omit<Resting, "expiry">): void {
  const one: Resting = { ...kept, expiry: setTimeout(() => wake(one).end(), maxRestMs).unref() };
  if (resting.push(one) > maxResting && resting[0]) wake(resting[0]).end();
}

function wake(one: Resting): ParserProcess {
  clearTimeout(one.expiry);
  resting.splice(resting.indexOf(one), 1);
  return one.parser;
}
