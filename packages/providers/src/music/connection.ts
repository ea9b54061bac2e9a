import type { Http } from "../http/client.ts";

/** How to reach one model. */
export interface Connection {
  http: Http;
  baseUrl: string;
  /** The configured ones, which win over the key's. */
  headers: Record<string, string>;
  key?: string;
  model: string;
}

/** Ten minutes of WAV, or over half an hour of MP3 in hex. */
export const maxTrackReplyBytes = 128 * 1024 * 1024;

/** For the request that costs money: it is repeated only if the vendor plainly turned it away. */
export const paidRequest = { retry: "unaccepted", maxReplyBytes: maxTrackReplyBytes } as const;
