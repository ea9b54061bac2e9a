import type { AccessKey, KeyScope } from "@mediabus/core/api/access-keys";
import type { Backend } from "@mediabus/core/http/backend";
import type { Place } from "@mediabus/core/http/machine";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import type { Context } from "hono";
import * as z from "zod";

/** One request, from a caller who has been let in. */
export interface Exchange extends Pick<AccessKey, "tenant" | "scopes"> {
  http: Context;
  backend: Backend;
  /** For an answer that lasts, since a key may end meanwhile. */
  isStillLetIn(): Promise<boolean>;
}

/** By content type. */
export type Bodies = Record<string, z.ZodType>;

/** The one definition of a route, from which it is both served and described. */
export interface Route {
  name: string;
  method: "GET" | "POST" | "DELETE";
  /** With its parameters in braces. */
  path: string;
  /** What a key needs. With none, any key will do. */
  scope: KeyScope | undefined;
  summary: string;
  query?: z.ZodObject;
  takesIdempotencyKey?: true;
  takes?: Bodies;
  /** By status. */
  gives: Record<number, Bodies>;
  handle(exchange: Exchange): Promise<Response>;
}

/** A query holds only text, so a number is read as one wherever the schema wants it. */
export function queryOf<Schema extends z.ZodObject>({ http }: Exchange, schema: Schema): z.output<Schema> {
  const fields = Object.entries(http.req.query()).map(([name, text]) => [
    name,
    isNumber(schema.shape[name]) ? Number(text) : text,
  ]);
  return parseOrFail(schema, Object.fromEntries(fields), "The query") as z.output<Schema>;
}

function isNumber(schema: unknown): boolean {
  const isWrapped = schema instanceof z.ZodDefault || schema instanceof z.ZodOptional;
  return isWrapped ? isNumber(schema.unwrap()) : schema instanceof z.ZodNumber;
}

export const json = (schema: z.ZodType): Bodies => ({ "application/json": schema });

export function pathPart({ http }: Exchange, name: string): string {
  return http.req.param(name) ?? "";
}

export function idempotencyKeyOf({ http }: Exchange): string | undefined {
  return (
    parseOrFail(z.string().max(200).optional(), http.req.header("idempotency-key")?.trim(), "Idempotency-Key") ||
    undefined
  );
}

/** Throws if the backlog is full, unless the work may be a repeat. */
export function takePlace({ backend, tenant }: Exchange, mayBeRepeat: boolean): Place | undefined {
  return backend.machine?.takePlace(tenant, mayBeRepeat);
}

/** A link as the caller must write it, also behind a proxy that ends TLS, has another name or adds a folder. */
export function absolute({ http }: Exchange, link: string): string {
  if (!link.startsWith("/")) return link;
  // Each proxy of several adds its own, and the first is the caller's.
  const forwarded = (what: string): string | undefined => http.req.header(`x-forwarded-${what}`)?.split(",")[0]?.trim();
  const own = new URL(http.req.url);
  const protocol = forwarded("proto") === "https" ? "https:" : own.protocol;
  const base = URL.parse(`${protocol}//${forwarded("host") || own.host}${forwarded("prefix") ?? ""}`) ?? own.origin;
  return String(base).replace(/\/$/, "") + link;
}
