import { fromJson } from "@mediabus/core/text";
import type * as z from "zod";
import { checked } from "../checked.ts";
import { MediabusError } from "../error.ts";
import type { OpenStream } from "./event-stream.ts";
import { exchange } from "./exchange.ts";

interface ApiRequest {
  /** With its query. */
  path: string;
  method?: string;
  headers?: Record<string, string>;
  /** JSON. */
  body?: string | Uint8Array;
  signal?: AbortSignal;
}

/** Makes a request of the HTTP API, and gives its answer. Nothing else is sent the key: a link may lead elsewhere. */
export type Ask = <Answer>(request: ApiRequest, answer: z.ZodType<Answer>) => Promise<Answer>;

export function askerOf(base: string, key: string | undefined, ended: AbortSignal | undefined): Ask {
  const everyHeader = { "content-type": "application/json", ...authorization(key) };
  return async ({ path, method, headers, body, signal }, answer) => {
    const text = await exchange({
      url: base + path,
      request: () => ({ method: method ?? (body ? "POST" : "GET"), headers: { ...everyHeader, ...headers }, body }),
      read: (response) => response.text(),
      signal: signal && ended ? AbortSignal.any([signal, ended]) : (signal ?? ended),
    });
    const value = fromJson(text);
    if (value === undefined)
      throw new MediabusError("badResponse", `${base} does not answer as mediabus does. Check the URL.`);
    return checked(answer, value, `The answer of ${base}`);
  };
}

export function streamOpener(base: string, key: string | undefined): OpenStream {
  return (lastEventId, signal) =>
    exchange({
      url: `${base}/v1/events`,
      request: () => ({ headers: { ...authorization(key), ...(lastEventId && { "last-event-id": lastEventId }) } }),
      read: async (response) => response,
      signal,
    });
}

const authorization = (key: string | undefined): object => (key ? { authorization: `Bearer ${key}` } : {});
