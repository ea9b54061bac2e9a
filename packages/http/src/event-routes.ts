import { Failure } from "@mediabus/core/failure";
import type { Machine } from "@mediabus/core/http/machine";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import { eventStream } from "./event-stream.ts";
import { type Exchange, queryOf, type Route } from "./route.ts";

export const EventId = z.string().regex(/^\d{1,14}$/, "must be an `id` from the stream, or 0 for all that is kept.");
const StreamQuery = z.strictObject({
  changes: z.stringbool().default(false).describe("Adds `change` events, each with the id of a message or a task."),
});

export const eventRoutes: Route[] = [
  {
    name: "streamEvents",
    method: "GET",
    path: "/v1/events",
    scope: "read",
    summary: "On `serve`, follow the tenant's events. `Last-Event-ID` resumes with none missed",
    query: StreamQuery,
    gives: { 200: { "text/event-stream": z.string() } },
    async handle(exchange) {
      const { http, tenant } = exchange;
      const machine = machineOf(exchange);
      const lastId = parseOrFail(EventId.optional(), http.req.header("last-event-id") || undefined, "Last-Event-ID");
      const from = Number(lastId ?? machine.events.lastPosition(tenant));
      http.header("mediabus-last-event-id", String(from));
      // The last header keeps nginx from holding events back.
      const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no" };
      const { changes } = queryOf(exchange, StreamQuery);
      return http.body(http.req.method === "HEAD" ? "" : eventStream(exchange, machine, from, changes), 200, headers);
    },
  },
];

export function machineOf({ backend: { machine } }: Exchange): Machine {
  if (machine) return machine;
  throw new Failure("unsupported", "A stack's URL has no event stream. Use its bus, with a stage, or a webhook.");
}
