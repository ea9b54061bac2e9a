import { setTimeout as sleep } from "node:timers/promises";
import { Failure, isPassing } from "@mediabus/core/failure";
import type { Dispatcher } from "undici";
import { exchange } from "./exchange.ts";
import { faultOf, type ReplyFault } from "./faults.ts";
import type { Reply } from "./reply.ts";
import type { HttpRequest } from "./request.ts";
import { excerpt, secretsOf } from "./scrub.ts";

export interface Http {
  /** Gives a 2xx reply, or throws a `Failure`: an `HttpFailure` if the vendor answered. */
  send(request: HttpRequest): Promise<Reply>;
}

export class HttpFailure extends Failure {
  readonly status: number;

  constructor(status: number, { reason, explanation }: ReplyFault) {
    super(reason, explanation ? `HTTP ${status}: ${explanation}` : `HTTP ${status}`);
    this.status = status;
  }
}

interface Setback {
  failure: Failure;
  unaccepted: boolean;
  retryAfterMs?: number;
}

const defaultRetryDelayMs = 250;
/** Past this, the next entry of the chain is the quicker way to an answer. */
const maxRetryDelayMs = 15_000;

export function createHttp({ env, warn }: { env: NodeJS.ProcessEnv; warn: (message: string) => void }): Http {
  let dispatcher: Promise<Dispatcher> | undefined;
  return {
    async send(request) {
      dispatcher ??= import("./dispatcher.ts").then(({ createDispatcher }) => createDispatcher(env, warn));
      let outcome = await tryOnce(await dispatcher, request);
      if ("failure" in outcome && (await waitToRetry(outcome, request))) {
        outcome = await tryOnce(await dispatcher, request);
      }
      if ("failure" in outcome) throw outcome.failure;
      return outcome;
    },
  };
}

async function tryOnce(dispatcher: Dispatcher, request: HttpRequest): Promise<Reply | Setback> {
  const secrets = secretsOf(request.url, request.headers);
  const reply = await exchange(dispatcher, request).catch((error) => setbackOf(error, request.signal, secrets));
  if ("failure" in reply) return reply;

  const fault = request.judge?.(reply) ?? (reply.status < 300 ? undefined : faultOf(reply));
  if (!fault) return reply;
  if (isPassing(fault) && (fault.retryAfterMs ?? 0) > 0) await request.onPause?.(fault.retryAfterMs ?? 0);
  return {
    failure: new HttpFailure(reply.status, { ...fault, explanation: excerpt(fault.explanation ?? "", secrets) }),
    unaccepted: fault.reason === "rateLimit" || reply.status === 503,
    retryAfterMs: fault.retryAfterMs,
  };
}

/** The error is not kept as a cause, because it can hold the request. */
function setbackOf(error: NodeJS.ErrnoException, signal: AbortSignal, secrets: string[]): Setback {
  const unaccepted = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/.test(error.code ?? "");
  if (error instanceof Failure) return { failure: error, unaccepted };
  if (signal.aborted) return { failure: new Failure("timeout", "No whole reply came in time."), unaccepted };
  const cause = excerpt(error.message || (error.code ?? ""), secrets);
  const failure = /^(UND_ERR_INVALID_ARG|ERR_INVALID_URL)$/.test(error.code ?? "")
    ? new Failure("badRequest", `The request cannot be sent (${cause}). Check the key, baseUrl and headers.`)
    : new Failure("unavailable", `The connection failed (${cause}).`);
  return { failure, unaccepted };
}

async function waitToRetry(setback: Setback, { retry = "transient", signal }: HttpRequest): Promise<boolean> {
  const { failure, unaccepted, retryAfterMs = defaultRetryDelayMs } = setback;
  const isAllowed = retry === "transient" || (retry === "unaccepted" && unaccepted);
  if (!isPassing(failure) || !isAllowed || retryAfterMs > maxRetryDelayMs) return false;
  return sleep(Math.max(retryAfterMs, 0), true, { signal }).catch(() => false);
}
