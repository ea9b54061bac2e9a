import type { Capability } from "@mediabus/core/capability";
import type { ProviderEntry } from "@mediabus/core/chain/entry";
import type { Reading } from "@mediabus/core/understanding/media-engine";
import type { Accepted, PreparedFile } from "@mediabus/media/workspace";
import type { Http } from "./http/client.ts";

/** What a vendor or a program takes. A file is converted or shrunk until it fits. */
export interface Formats extends Accepted {
  /** A picture's longer side, in pixels. */
  maxEdge?: number;
}

/** One file to read, with the settings of the entry that reads it. */
export interface Call
  extends Pick<ProviderEntry, "provider" | "model" | "prompt" | "language" | "headers" | "options"> {
  /** Empty for a provider whose address pi-ai knows. */
  baseUrl: string;
  key?: string;
  file: PreparedFile;
  http: Http;
  signal: AbortSignal;
  env: NodeJS.ProcessEnv;
}

export interface Adapter {
  accepts: Formats;
  /** Throws a `Failure` for a refusal or a cut-off answer. Trimming, and refusing a blank one, are done for it. */
  read(call: Call): Promise<Reading>;
}

/** What each file in `vendors/` exports as `provider`. */
export type Provider = Partial<Record<Capability, Adapter>>;

/** The header that carries the key, if there is a key, and then the configured headers, which win. */
export function headersOf({ key, headers }: Call, name = "authorization", scheme = "Bearer "): Record<string, string> {
  return { ...(key && { [name]: scheme + key }), ...headers };
}
