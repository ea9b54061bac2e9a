import type { Config } from "@mediabus/core/config";
import type { Setting } from "../runner/setting.ts";
import { openPassingStore } from "../runner/store.ts";

/** What a command brings to the runner. */
export interface Here {
  config: Config;
  env: NodeJS.ProcessEnv;
  warn?(message: string): void;
}

export function settingOf({ config, env, warn }: Here): Setting {
  const telemetry: Setting["telemetry"] = {
    warn: (message, facts) => warn?.(facts?.error ? `${message}: ${facts.error}\n${facts.stack ?? ""}` : message),
    info() {},
    attempt() {},
    count() {},
  };
  // A command reads its result from the row and the object that an event is made of.
  return { store: openPassingStore(env), config, env, telemetry, bus: { async publish() {} } };
}
