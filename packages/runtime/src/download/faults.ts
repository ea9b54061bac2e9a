import { Failure } from "@mediabus/core/failure";
import { redactUrl } from "@mediabus/core/text";
import type { Response } from "undici";

/** A fault that may be gone a moment later. */
export class PassingFault extends Failure {
  readonly retryAfterMs: number;

  constructor(message: string, retryAfterMs = 0) {
    super("unavailable", `${message} Try again later.`);
    this.retryAfterMs = retryAfterMs;
  }
}

export function statusFailure({ status, headers }: Response, url: URL): Failure {
  const answer = `${redactUrl(url.href)} answered HTTP ${status}.`;
  if (status === 401 || status === 403)
    return new Failure("auth", `${answer} The link may have expired: get a new one.`);
  if (status === 404 || status === 410) return new Failure("notFound", `${answer} Check the URL, or get a new one.`);
  if (status === 408 || status === 429 || status >= 500) {
    return new PassingFault(answer, Number(headers.get("retry-after")) * 1000 || 0);
  }
  return new Failure("unavailable", `${answer} Check the URL.`);
}

/** `fetch` reports the network's faults as a TypeError. Only the code is quoted, since its messages can hold the URL. */
export function connectionFailure(error: unknown, url: URL): unknown {
  if (!(error instanceof TypeError)) return error;
  if (error.cause instanceof Failure) return error.cause;

  const refusal = /^Proxy response \((\d+)\)/.exec(innermost(error).message)?.[1];
  if (refusal) {
    const answer = `The proxy answered HTTP ${refusal} for ${redactUrl(url.href)}.`;
    return refusal >= "500" ? new PassingFault(answer) : new Failure("unavailable", `${answer} Check its rules.`);
  }
  const { code = "no usable answer" } = (error.cause ?? {}) as NodeJS.ErrnoException;
  const fault = `${redactUrl(url.href)} could not be fetched (${code}).`;
  if (code === "ENOTFOUND") return new Failure("notFound", `${fault} Check the host's name.`);
  if (/CERT|TLS|SSL|SIGNATURE/.test(code)) return new Failure("unavailable", `${fault} Check the host's certificate.`);
  return new PassingFault(fault);
}

const innermost = (error: Error): Error => (error.cause instanceof Error ? innermost(error.cause) : error);
