import type { HttpError } from "@mediabus/core/http/shapes";
import { currentKey, forgetKey } from "./key.ts";

/** Its message is for the user. With no answer at all, `status` is 0. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

let wasLetIn = false;

export const unreachable = (): ApiError => new ApiError(0, "The server cannot be reached. Check that it is running.");

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

export function isPassing(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

export interface Request {
  method?: "GET" | "POST" | "DELETE";
  query?: Record<string, string | number | undefined>;
  json?: object;
  idempotencyKey?: string;
  signal?: AbortSignal;
  /** One to try, in place of the one that is kept. */
  key?: string;
}

export function headersOf({ key = currentKey(), idempotencyKey, json }: Request): Record<string, string> {
  return {
    ...(key && { authorization: `Bearer ${key}` }),
    ...(idempotencyKey && { "idempotency-key": idempotencyKey }),
    ...(json && { "content-type": "application/json" }),
  };
}

/** Not `crypto.randomUUID`, which a page that came over plain http from another machine lacks. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Gives a successful answer. The path is relative, so the page also works under a proxy's prefix. */
export async function requestAnswer(path: string, request: Request = {}): Promise<Response> {
  const { method, query = {}, json, signal } = request;
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value) search.set(name, String(value));
  const sentKey = request.key ?? currentKey();
  const init = { method, signal, headers: headersOf(request), body: json && JSON.stringify(json) };
  const response = await reaching(fetch(search.size > 0 ? `${path}?${search}` : path, init), signal);
  wasLetIn ||= response.ok;
  if (response.ok) return response;
  const refusal = refusalOf(response.status, await reaching(response.text(), signal));
  forgetRefusedKey(refusal, sentKey);
  throw refusal;
}

export async function requestText(path: string, request?: Request): Promise<string> {
  return reaching((await requestAnswer(path, request)).text(), request?.signal);
}

function reaching<Value>(transfer: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return transfer.catch((error) => Promise.reject(signal?.aborted ? error : unreachable()));
}

/** The page then asks for another. A late answer about an earlier key says nothing of the one that is kept now. */
export function forgetRefusedKey(error: unknown, sentKey: string | undefined): void {
  // A server that needed no key asks for one from when its first is made.
  if (!hasStatus(error, 401) || sentKey !== currentKey() || !(sentKey || wasLetIn)) return;
  wasLetIn = false;
  forgetKey(sentKey && (error as ApiError).message);
}

/** The page comes from the server that it calls, so the two agree on each answer's shape. */
export async function requestJson<Answer>(path: string, request?: Request): Promise<Answer> {
  return JSON.parse(await requestText(path, request));
}

export function refusalOf(status: number, body: string): ApiError {
  try {
    return new ApiError(status, (JSON.parse(body) as HttpError).error.message);
  } catch {
    // A proxy, S3 or Lambda itself answers in a shape of its own.
    return new ApiError(status, `The server answered with status ${status}.`);
  }
}
