import type { ProviderEntry } from "@mediabus/core/chain/entry";
import type { Keys } from "@mediabus/core/keys";
import type { Kind } from "@mediabus/core/kind";
import type { Reading } from "@mediabus/core/reading";
import type { ReadContext } from "@mediabus/media/media-file";
import type { Accepted, PreparedFile } from "@mediabus/media/workspace";
import type { Http } from "./http/client.ts";

/** One file to read, with the settings of the entry that reads it. */
export interface ReadRequest
  extends Pick<
    ProviderEntry,
    | "provider"
    | "model"
    | "prompt"
    | "language"
    | "languages"
    | "headers"
    | "options"
    | "words"
    | "speakers"
    | "translates"
  > {
  /** Empty for a provider whose address pi-ai knows. */
  baseUrl: string;
  key?: string;
  file: PreparedFile;
  http: Http;
  signal: AbortSignal;
  env: NodeJS.ProcessEnv;
}

export interface Answer extends Reading {
  /** It had to be told to transcribe, and so may talk back. A speech model only writes what it hears. */
  isFromGeneralModel?: boolean;
}

export interface Adapter {
  accepts: Accepted;
  /** It is sent a video whole, and looks only at the pictures. */
  ignoresSound?: true;
  /** Throws a `Failure` for a refusal or a cut-off answer. Trimming, and refusing a blank one, are done for it. */
  read(call: ReadRequest): Promise<Answer>;
}

export type Adapters = Partial<Record<Kind, Adapter>>;

/** The header that carries the key, if there is a key, and then the configured headers, which win. */
export function headersOf(
  { key, headers }: ReadRequest,
  name = "authorization",
  scheme = "Bearer ",
): Record<string, string> {
  return { ...(key && { [name]: scheme + key }), ...headers };
}

/** What it takes to read elsewhere: at a vendor, or in a program of the user's. */
export interface ProviderContext extends ReadContext {
  /** Called only for an entry that needs a key. */
  keys: () => Promise<Keys>;
  env: NodeJS.ProcessEnv;
  http: Http;
}
