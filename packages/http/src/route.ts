import type { Backend } from "@mediabus/core/http/backend";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import type { Context } from "hono";
import * as z from "zod";

/** One request, from a caller who has been let in. */
export interface Exchange {
  http: Context;
  tenant: string;
  backend: Backend;
  /** Holds a place in the backlog while new work is being received. Throws if there is none. */
  takePlace(): Disposable;
}

/** By content type. */
export type Bodies = Record<string, z.ZodType>;

/** The one definition of a route, from which it is both served and described. */
export interface Route {
  name: string;
  method: "GET" | "POST" | "DELETE";
  /** With its parameters in braces. */
  path: string;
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

/** A link as the caller must write it, also behind a proxy that ends TLS. */
export function absolute({ http }: Exchange, link: string): string {
  const base = new URL(http.req.url);
  if (http.req.header("x-forwarded-proto") === "https") base.protocol = "https:";
  return new URL(link, base).href;
}
