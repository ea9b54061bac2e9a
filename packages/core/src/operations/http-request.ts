import { stableId } from "../ids.ts";
import { strictJson } from "../text.ts";
import { parseRequest } from "./request.ts";
import { type Operation, operations } from "./table.ts";

/** A request that accepts this is answered as the `api` function would, with `text` and `details`. */
export const answerType = "application/vnd.mediabus.answer+json";
/** Percent-encoded. A request whose key is another tenant's is refused. */
export const tenantHeader = "mediabus-tenant";

export interface HttpRequest {
  method: "GET" | "POST" | "DELETE";
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  body?: string;
}

/**
 * A call to the `api` function as a request to its route, or nothing if it has none. Throws a `Failure` for a wrong
 * call: arguments and context travel side by side, so an agent's argument must not pass for its context.
 */
export function httpRequestOf(call: unknown): HttpRequest | undefined {
  const { name, input, caller } = parseRequest(call);
  const { route, context }: Operation = operations[name];
  if (!route) return undefined;
  const { method, id = "" } = route;
  const { tenant, requestId } = caller;
  const read = Object.entries(caller).filter(([field]) => context?.shape[field]);
  const fields = [...Object.entries(input), ...read].filter(([field, value]) => field !== id && value !== undefined);
  const path = route.path.replace("{id}", () => encodeURIComponent(String(input[id]).toWellFormed()));
  const headers = {
    accept: answerType,
    ...(tenant && { [tenantHeader]: encodeURIComponent(tenant) }),
    ...(requestId && { "idempotency-key": /^[!-~]+$/.test(requestId) ? requestId : stableId(requestId) }),
  };
  if (method === "POST") return { method, path, headers, body: strictJson(Object.fromEntries(fields)) };
  const query = new URLSearchParams(fields.map(([field, value]): [string, string] => [field, String(value)]));
  return { method, path: query.size > 0 ? `${path}?${query}` : path, headers };
}
