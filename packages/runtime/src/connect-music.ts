import { readFile } from "node:fs/promises";
import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import { fillHeaders } from "@mediabus/core/header-secrets";
import { type Keys, keysSetIn } from "@mediabus/core/keys";
import { musicHeadersOf, usableVendor } from "@mediabus/core/music/candidates";
import type { StepServices } from "@mediabus/core/music/step-services";
import { createHttp } from "@mediabus/providers/http/client";
import { maxTrackReplyBytes } from "@mediabus/providers/music-adapter";
import { catalog as builtIn } from "./catalog.ts";
import { createScratch } from "./scratch.ts";

interface ConnectorOptions {
  config: Config;
  keys: () => Promise<Keys>;
  env: NodeJS.ProcessEnv;
  warn: (message: string) => void;
  catalog?: typeof builtIn;
}

const downloadTimeoutSeconds = 60;

/** Gives the adapter behind a `provider/model` label, or throws a `Failure` if it is not set up. */
export function musicConnector(options: ConnectorOptions): StepServices["connect"] {
  const { config, catalog = builtIn } = options;
  const http = createHttp(options);
  return async (label) => {
    const keys = await options.keys();
    const vendor = usableVendor(label, { config, catalog, keyNames: keysSetIn(keys) });
    if (vendor instanceof Failure) throw vendor;
    const music = catalog.vendors.find(({ id }) => id === vendor.id)?.music;
    if (!music) throw new Error(`${vendor.id} was chosen, and makes no music`);
    const baseUrl = config.providers[vendor.id]?.baseUrl ?? vendor.baseUrl;
    const headers = await fillHeaders(musicHeadersOf(vendor, config), async () => keys);
    const keyName = vendor.keyNames.find((name) => keys[name]?.trim());
    const key = keyName && keys[keyName]?.trim();
    const model = label.slice(vendor.id.length + 1);
    const download = (url: string): Promise<Uint8Array> => fetchTrack(url, options);
    const adapter = await music.connect({ http, baseUrl, headers, key, model, config, download });
    return { ...adapter, submit: (...order) => adapter.submit(...order).catch((error) => nameKey(error, keyName)) };
  };
}

/** A vendor cannot know where its key came from. */
function nameKey(error: unknown, keyName: string | undefined): never {
  if (error instanceof Failure && error.reason === "auth" && keyName) {
    error.message = `${error.message.replace(/\.$/, "")}. Check ${keyName}.`;
  }
  throw error;
}

async function fetchTrack(url: string, { config, env }: ConnectorOptions): Promise<Uint8Array> {
  const { download } = await import("./download/download.ts");
  await using scratch = await createScratch(env);
  const limits = { maxBytes: maxTrackReplyBytes, timeoutSeconds: downloadTimeoutSeconds };
  const { path } = await download(url, { ...config.media.urls, ...limits, directory: scratch.path, env });
  return await readFile(path);
}
