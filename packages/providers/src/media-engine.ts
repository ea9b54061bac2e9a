import { keysSetIn } from "@mediabus/core/keys";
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
  return {
    environment: async () => ({
      keyNames: keyNames ? new Set(keyNames) : keysSetIn(await keys()),
      clis: await detectClis(env, tools),
    }),
    open: (file, capability) => openMedia(file, capability, resources),
  };
}
