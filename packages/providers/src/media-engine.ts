import type { MediaEngine } from "@mediabus/core/understanding/media-engine";
import { detectClis } from "./cli/detect.ts";
import { createHttp } from "./http/client.ts";
import { openMedia } from "./open-media.ts";
import type { Resources } from "./turn.ts";

interface EngineOptions extends Omit<Resources, "http"> {
  /** The key variables that are set, for a caller that knows them without fetching the keys. */
  keyNames?: readonly string[];
  warn: (message: string) => void;
}

export function createMediaEngine({ tools, keys, keyNames, env, warn }: EngineOptions): MediaEngine {
  const resources = { tools, keys, env, http: createHttp({ env, warn }) };
  const namesOfSetKeys = async (): Promise<string[]> =>
    Object.entries(await keys()).flatMap(([name, key]) => (key?.trim() ? [name] : []));
  return {
    environment: async () => ({
      keyNames: new Set(keyNames ?? (await namesOfSetKeys())),
      clis: await detectClis(env, tools),
    }),
    open: (file, capability) => openMedia(file, capability, resources),
  };
}
