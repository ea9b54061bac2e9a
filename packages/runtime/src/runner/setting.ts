import type { Config } from "@mediabus/core/config";
import type { Telemetry } from "@mediabus/core/telemetry";
import type { DataFolder } from "./folder.ts";

/** What a server's messages and tasks both run in. */
export interface Setting {
  folder: DataFolder;
  config: Config;
  env: NodeJS.ProcessEnv;
  telemetry: Telemetry;
  /** Runs work that nobody waits for, soon. An error in it is logged. */
  inBackground(work: () => unknown): void;
}

/** There is no bus here. Callers read results over HTTP, from the rows and objects that events are made of. */
export const noBus = { publish: async (): Promise<void> => {} };
