import { Failure } from "@mediabus/core/failure";
import type { HttpError } from "@mediabus/core/http/shapes";
import { DiskFull, isDiskFull } from "@mediabus/core/storage/disk-full";
import { errorFacts, type Telemetry } from "@mediabus/core/telemetry";
import type { Context } from "hono";
import type { ContentfulStatusCode as Status } from "hono/utils/http-status";

const retryAfterSeconds = 10;

/** An answer that is not a success. Its message is for the caller, and its `code` is a reason. */
export class StatusError extends Error {
  readonly status: Status;
  readonly code: string;

  constructor(status: Status, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** For a reason that is not listed, the fault is in what the caller sent. */
const statusByReason: Record<string, Status> = {
  notFound: 404,
  conflict: 409,
  tooLarge: 413,
  maxBytes: 413,
  rateLimit: 429,
  quota: 429,
  noKey: 503,
  noModel: 503,
  unavailable: 503,
};

const typeByStatus: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  429: "rate_limit_error",
};

/** In OpenAI's shape. An error that we did not expect is logged, and the caller learns nothing of it. */
export function errorResponse(error: unknown, http: Context, telemetry: Telemetry): Response {
  if (error instanceof StatusError) return responseOf(error, http);
  if (!(error instanceof Failure)) telemetry.warn("A request ended in an error", errorFacts(error));
  const known = isDiskFull(error) ? new DiskFull() : error;
  if (known instanceof Failure) {
    return responseOf(new StatusError(statusByReason[known.reason] ?? 400, known.reason, known.message), http);
  }
  return responseOf(new StatusError(500, "crashed", "Something went wrong here. The server's log says where."), http);
}

function responseOf({ status, code, message }: StatusError, http: Context): Response {
  const type = typeByStatus[status] ?? (status < 500 ? "invalid_request_error" : "server_error");
  const headers = {
    ...(status === 401 && { "www-authenticate": "Bearer" }),
    ...((status === 429 || status === 503) && { "retry-after": String(retryAfterSeconds) }),
  };
  return http.json({ error: { message, type, code, param: null } } satisfies HttpError, status, headers);
}
