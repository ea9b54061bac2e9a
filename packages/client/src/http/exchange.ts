import { setTimeout as sleep } from "node:timers/promises";
import { isPassing } from "@mediabus/core/failure";
import { HttpError } from "@mediabus/core/http/shapes";
import { MediabusError } from "../error.ts";

const tries = 3;

interface Exchange<Value> {
  url: string;
  /** Made anew for each try, since a body that streams can be read only once. */
  request(): RequestInit;
  /** Takes a successful answer. Should the connection break while it reads, the request is made again. */
  read(response: Response): Promise<Value>;
  signal?: AbortSignal;
}

/** One request, which must be safe to repeat: it is, after a lost connection or a trouble that passes. */
export async function exchange<Value>({ url, request, read, signal }: Exchange<Value>): Promise<Value> {
  // The rest of a link is as good as a key.
  const { origin } = new URL(url);
  for (let tried = 1; ; tried++) {
    let pauseMs = 250 * tried ** 2;
    let error: MediabusError;
    try {
      // To be able to follow a redirect, fetch would keep all of a streamed body in memory.
      const response = await fetch(url, { ...request(), redirect: "error", signal });
      // A link takes one upload, so this says that the last try arrived.
      if (response.ok || (response.status === 412 && tried > 1)) return await read(response);
      pauseMs = Number(response.headers.get("retry-after")) * 1000 || pauseMs;
      error = await refusalIn(response, origin);
    } catch (cause) {
      signal?.throwIfAborted();
      error = new MediabusError("unavailable", `${origin} could not be reached${whyOf(cause)}. ${checkUrl}`, { cause });
    }
    if (tried === tries || !(isPassing(error) || error.reason === "crashed")) throw error;
    await sleep(pauseMs, undefined, { signal });
  }
}

const checkUrl = "Check the URL, and that the server is running.";

function whyOf(error: unknown): string {
  const { code, message } = ((error as Error).cause ?? {}) as Partial<NodeJS.ErrnoException>;
  return code || message ? ` (${code ?? message})` : "";
}

/** A proxy, S3 or Lambda itself answers in a shape of its own, of which only the status tells anything. */
async function refusalIn(response: Response, origin: string): Promise<MediabusError> {
  const { status } = response;
  const told = HttpError.safeParse(await response.json().catch(() => undefined)).data?.error;
  if (told) return new MediabusError(told.code, told.message);
  const reason = status === 429 || status >= 500 ? "unavailable" : status === 404 ? "notFound" : "badResponse";
  return new MediabusError(reason, `${origin} answered ${status}.`);
}
