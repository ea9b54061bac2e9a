import { vendorOf } from "@mediabus/core/chain/catalog";
import type { Config } from "@mediabus/core/config/config";
import { Failure } from "@mediabus/core/failure";
import type { Keys } from "@mediabus/core/keys";
import { keysSetIn } from "@mediabus/core/keys";
import { keyNamesOf, usableProvider } from "@mediabus/core/music/candidates";
import type { MusicVendor } from "@mediabus/core/music/ports";
import type { Http } from "../http/client.ts";
import { comfyUi } from "./comfy.ts";
import { lyria } from "./lyria.ts";
import { minimaxMusic } from "./minimax.ts";

/** The vendor behind a `provider/model` label. Throws a `Failure` if it is not set up. */
export function connectMusic(
  label: string,
  { config, keys, http }: { config: Config; keys: Keys; http: Http },
): MusicVendor {
  const provider = usableProvider(label, { config, keyNames: keysSetIn(keys) });
  if (provider instanceof Failure) throw provider;
  const { id } = provider;
  const key = keyNamesOf(provider)
    .map((name) => keys[name]?.trim())
    .find(Boolean);
  const { baseUrl = vendorOf(id)?.baseUrl ?? "", headers = {} } = config.providers[id] ?? {};
  const connection = { http, baseUrl, headers, key, model: label.slice(id.length + 1) };
  const { comfy } = config.music;
  if (id === "comfy" && comfy) return comfyUi(comfy, connection);
  return id === "google" ? lyria(connection) : minimaxMusic(connection, config.media.urls.allowHosts);
}
