import { aborted } from "node:util";

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Should cleaning up hang, as it can with no network, the process still ends. */
const graceMs = 15_000;

/**
 * Turns Ctrl-C, a kill or a closed pipe into an abort, for a command that has something to clean up. A repeat changes
 * nothing: under `npm start` one Ctrl-C arrives twice, from the terminal and from npm.
 */
export function trapInterrupts(): AbortSignal {
  const controller = new AbortController();
  const interrupt = (): void => {
    controller.abort();
    setTimeout(() => process.exit(1), graceMs).unref();
  };
  for (const signal of signals) process.on(signal, interrupt);
  process.stdout.on("error", interrupt);
  return controller.signal;
}

/** Within this time a repeat is the same Ctrl-C, as a launcher passes it on. */
const echoMs = 300;

/** For a command that winds down for as long as it takes, unless it is told a second time. */
export function trapTwoInterrupts(): Record<"interrupted" | "insisted", Promise<void>> {
  const [first, second] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  let firstAt = Infinity;
  function interrupt(): void {
    firstAt = Math.min(firstAt, performance.now());
    (performance.now() - firstAt < echoMs ? first : second).resolve();
  }
  for (const signal of signals) process.on(signal, interrupt);
  return { interrupted: first.promise, insisted: second.promise };
}

/** Lets what must be done at an exit, such as removing scratch files, happen before a signal ends the process. */
export function exitOnInterrupt(): void {
  for (const signal of signals) {
    process.once(signal, () => {
      // A shell stops its script only if the signal itself ended the command.
      process.removeAllListeners(signal).once("exit", () => process.kill(process.pid, signal));
      process.exit(1);
    });
  }
}

/** Rejects on an abort, to race against work that takes no signal. */
export async function whenAborted(signal: AbortSignal): Promise<never> {
  await aborted(signal, signal);
  throw signal.reason;
}
