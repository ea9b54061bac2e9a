import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import type { Audio } from "@mediabus/core/music/ports";
import { measureTrack } from "@mediabus/media/measure-track";
import type { Http } from "./http/client.ts";

/** How to reach one model. */
export interface Connection {
  http: Http;
  baseUrl: string;
  /** The configured ones, which win over the key's. */
  headers: Record<string, string>;
  key?: string;
  model: string;
  config: Config;
  /** Fetches a track that comes as a link, which is no more trusted than a user's. */
  download(url: string): Promise<Uint8Array>;
}

/** Ten minutes of WAV, or over half an hour of MP3 in hex. */
export const maxTrackReplyBytes = 128 * 1024 * 1024;

/** For the request that costs money: it is repeated only if the vendor plainly turned it away. */
export const paidRequest = { retry: "unaccepted", maxReplyBytes: maxTrackReplyBytes } as const;

/** A vendor's bytes, unchanged, with their real format and length. */
export async function audioOf(bytes: Uint8Array): Promise<Audio> {
  if (bytes.length === 0) throw new Failure("empty", "The reply held no audio.");
  return { bytes, ...(await measureTrack(bytes)) };
}
