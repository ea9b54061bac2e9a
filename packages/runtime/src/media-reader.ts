import type { MediaReader } from "@mediabus/core/job/reader";
import { keysSetIn } from "@mediabus/core/keys";
import { detectClis } from "@mediabus/providers/cli/detect";
import { createHttp } from "@mediabus/providers/http/client";
import { catalog } from "./catalog.ts";
import { openMedia, type Resources } from "./open-media.ts";

interface ReaderOptions extends Omit<Resources, "http"> {
  /** The key variables that are set, for a caller that knows them without fetching the keys. */
  keyNames?: readonly string[];
  warn: (message: string) => void;
}

export function createMediaReader({ tools, keys, keyNames, env, warn }: ReaderOptions): MediaReader {
  const resources = { tools, keys, env, http: createHttp({ env, warn }) };
  return {
    environment: async () => ({
      catalog,
      keyNames: keyNames ? new Set(keyNames) : keysSetIn(await keys()),
      clis: await detectClis(env, tools),
    }),
    open: (file, kind, options) => openMedia(file, kind, resources, options),
  };
}
