import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { asModelsWrite } from "@mediabus/core/music/call";
import { answerType } from "@mediabus/core/operations/http-request";
import {
  type Caller,
  type Operation,
  type OutputOf,
  operations,
  type ParsedInputOf,
  type RoutedName,
} from "@mediabus/core/operations/table";
import * as z from "zod";
import { jsonOf } from "./body.ts";
import { type Exchange, idempotencyKeyOf, json, pathPart, queryOf, type Route } from "./route.ts";
import { WaitQuery } from "./waiting.ts";

type Answer<Name extends RoutedName> = ApiAnswer<OutputOf<Name>> & { status?: 200 | 202 };

/** What a route adds to its operation's entry in the table. */
interface Additions<Name extends RoutedName> extends Pick<Route, "takesIdempotencyKey"> {
  takesWait?: true;
  /** By status. The default is the operation's output, with 200. */
  gives?: Record<number, z.ZodType>;
  /** In place of just running the operation. */
  run?(exchange: Exchange, input: ParsedInputOf<Name>, caller: Caller, wait: number): Promise<Answer<Name>>;
  /** The details with what only HTTP has, such as links. */
  show?(exchange: Exchange, details: OutputOf<Name>): Promise<object>;
}

/** Serves an operation where the table says. The caller's tenant is the key's. */
export function operationRoute<Name extends RoutedName>(operation: Name, additions: Additions<Name> = {}): Route {
  const { summary, input, output, context }: Operation = operations[operation];
  const { name, method, path, scope, id }: NonNullable<Operation["route"]> = operations[operation].route;
  const { takesIdempotencyKey, takesWait, gives = { 200: output }, show } = additions;
  const { run = ({ backend }, given, caller) => backend.operations[operation](given, caller) } = additions;
  const { [id ?? ""]: _inPath, ...shape } = { ...input.shape, ...context?.shape };
  const fields = id || context ? z.strictObject(shape) : input;
  const body = method === "POST" && Object.keys(shape).length > 0 ? fields : undefined;
  const query = z.strictObject({ ...(!body && shape), ...(takesWait && WaitQuery.shape) });

  async function handle(exchange: Exchange): Promise<Response> {
    const { http, tenant } = exchange;
    const { wait = 0, ...inQuery } = queryOf(exchange, query);
    const given = body ? await jsonOf(http.req.raw, context ? z.preprocess(asModelsWrite, body) : body) : inQuery;
    const part = (of?: z.ZodObject) => Object.fromEntries(Object.entries(given).filter(([field]) => of?.shape[field]));
    const args = { ...part(input), ...(id && { [id]: pathPart(exchange, "id") }) } as ParsedInputOf<Name>;
    const caller = { ...part(context), tenant, requestId: idempotencyKeyOf(exchange) };

    const { text, details, status = 200 }: Answer<Name> = await run(exchange, args, caller, Number(wait));
    if (http.req.header("accept") === answerType) return http.json({ text, details } as object, status);
    return http.json((await show?.(exchange, details)) ?? (details as object), status);
  }

  const answers = Object.fromEntries(Object.entries(gives).map(([status, schema]) => [status, json(schema)]));
  const takes = body && json(body);
  return { name, method, path, scope, summary, query, takesIdempotencyKey, takes, gives: answers, handle };
}
