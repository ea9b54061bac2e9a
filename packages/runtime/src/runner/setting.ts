import type { Config } from "@mediabus/core/config";
import type { EventBus } from "@mediabus/core/events/envelope";
import type { Kind } from "@mediabus/core/kind";
import { errorFacts, type Telemetry } from "@mediabus/core/telemetry";
import type { Store } from "./store.ts";

/** What messages and tasks both run in. */
export interface Setting {
  store: Store;
  config: Config;
  env: NodeJS.ProcessEnv;
  telemetry: Telemetry;
  bus: EventBus;
  /** From then on nothing new is begun. What is left goes on at the next start. */
  stopping?: AbortSignal;
  queueing?: Queueing;
}

/** How a server watches over the queues. */
interface Queueing {
  /** Work waits for this before it begins. */
  whenReady(): Promise<void>;
  onWait(kind: Kind, seconds: number): void;
  /** Ingest has seen the object with this key. */
  onArrival(key: string): void;
}

export function reportTo(telemetry: Telemetry): (error: unknown) => void {
  return (error) => telemetry.warn("A step ended in an error", errorFacts(error));
}

/** Runs work that nobody waits for, soon. An error in it is logged. */
export function inBackground(telemetry: Telemetry, work: () => unknown): void {
  setImmediate(() => Promise.try(work).catch(reportTo(telemetry)));
}

/** Also keeps the process alive until it is disposed, which nothing that waits in a queue does. */
export function keepSweeping(telemetry: Telemetry, sweep: () => void): Disposable {
  return setInterval(inBackground, 10_000, telemetry, sweep);
}
