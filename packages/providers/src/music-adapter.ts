import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import type { Audio, Order } from "@mediabus/core/music/ports";
import { measureTrack } from "@mediabus/media/measure-track";
import * as z from "zod";
import { type Http, HttpFailure } from "./http/client.ts";
import type { Reply } from "./http/reply.ts";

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

/** An id from a reply, which goes into a path. */
export const JobId = z.string().regex(/^[\w-]{1,100}$/);

/** Gives nothing for a 404. */
export function orNotFound(reply: Promise<Reply>): Promise<Reply | undefined> {
  return reply.catch((error: unknown) => {
    if (error instanceof HttpFailure && error.status === 404) return undefined;
    throw error;
  });
}

/** For a model that has no field for these hints. */
export function promptWithHints({
  prompt,
  instrumental,
  durationSeconds,
  lyrics,
}: Omit<Order, "id" | "images">): string {
  const hints = [
    instrumental && "Instrumental only, with no vocals.",
    durationSeconds && `Length: about ${durationSeconds} seconds.`,
    lyrics && `Lyrics:\n${lyrics}`,
  ];
  return [prompt, ...hints].filter(Boolean).join("\n\n");
}
