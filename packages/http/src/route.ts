import type { Backend } from "@mediabus/core/http/backend";
import type { Context } from "hono";
import * as z from "zod";
import { parsed } from "./errors.ts";

/** One request, from a caller who has been let in. */
export interface Call {
  http: Context;
  tenant: string;
  backend: Backend;
  /** Holds a place in the backlog while new work is being received. Throws if there is none. */
  takePlace(): Disposable;
}

/** By content type. */
export type Bodies = Record<string, z.ZodType>;

/** The one definition of a route, from which it is both served and described. */
export interface Route<Query = unknown> {
  name: string;
  method: "GET" | "POST" | "DELETE";
  /** With its parameters in braces. */
  path: string;
  summary: string;
  query?: z.ZodType<Query>;
  takesIdempotencyKey?: true;
  takes?: Bodies;
  /** By status. */
  gives: Record<number, Bodies>;
  handle(call: Call, query: Query): Promise<Response>;
}

export function route<Query>(definition: Route<Query>): Route {
  const { query, handle } = definition;
  return { ...definition, handle: (call) => handle(call, (query && parsed(query, call.http.req.query())) as Query) };
}

export const json = (schema: z.ZodType): Bodies => ({ "application/json": schema });

export function pathPart({ http }: Call, name: string): string {
  return http.req.param(name) ?? "";
}

/** The `details` of one of the backend's operations. It is the route's job to keep it to the caller's tenant. */
export async function operate<Details>(
  { backend, tenant }: Call,
  operation: string,
  args: Record<string, unknown>,
  { sessionKey, requestId }: { sessionKey?: string; requestId?: string } = {},
): Promise<Details> {
  const run = backend.operations[operation];
  if (!run) throw new Error(`The backend has no operation ${operation}`);
  return (await run({ operation, arguments: args, context: { tenant, sessionKey }, requestId })).details as Details;
}

const Idempotency = z.object({ "Idempotency-Key": z.string().max(200).optional() });

export function idempotencyKeyOf({ http }: Call): string | undefined {
  return parsed(Idempotency, { "Idempotency-Key": http.req.header("idempotency-key") || undefined })["Idempotency-Key"];
}

/** A link as the caller must write it, also behind a proxy that ends TLS. */
export function absolute({ http }: Call, link: string): string {
  const base = new URL(http.req.url);
  if (http.req.header("x-forwarded-proto") === "https") base.protocol = "https:";
  return new URL(link, base).href;
}
