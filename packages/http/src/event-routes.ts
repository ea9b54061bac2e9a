import { SubscriberName } from "@mediabus/core/events/subscriber-name";
import { Failure } from "@mediabus/core/failure";
import type { EventFeed, Machine } from "@mediabus/core/http/machine";
import { Bookmark } from "@mediabus/core/http/shapes";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import { jsonOf } from "./body.ts";
import { eventStream } from "./event-stream.ts";
import { type Exchange, json, pathPart, queryOf, type Route } from "./route.ts";

const EventId = z.string().regex(/^\d{1,14}$/, "must be an `id` from the stream, or 0 for all that is kept.");
const StreamQuery = z.strictObject({
  changes: z.stringbool().default(false).describe("Adds `change` events, each with the id of a message or a task."),
});
const Move = z.strictObject({ lastEventId: EventId.optional() });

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
  {
    name: "moveBookmark",
    method: "POST",
    path: "/v1/events/bookmarks/{name}",
    scope: "read",
    summary: "On `serve`, learn or note how far a named reader has come. A new one starts at the last event",
    takes: json(Move),
    gives: { 200: json(Bookmark) },
    async handle(exchange) {
      const [events, name] = bookmarkOf(exchange);
      const { lastEventId } = await jsonOf(exchange.http.req.raw, Move);
      const position = events.bookmark(exchange.tenant, name, lastEventId ? Number(lastEventId) : undefined);
      return exchange.http.json({ lastEventId: String(position) } satisfies Bookmark);
    },
  },
  {
    name: "removeBookmark",
    method: "DELETE",
    path: "/v1/events/bookmarks/{name}",
    scope: "read",
    summary: "On `serve`, forget a named reader",
    gives: { 200: json(z.object({})) },
    async handle(exchange) {
      const [events, name] = bookmarkOf(exchange);
      events.removeBookmark(exchange.tenant, name);
      return exchange.http.json({});
    },
  },
];

function machineOf({ backend: { machine } }: Exchange): Machine {
  if (machine) return machine;
  throw new Failure("unsupported", "A stack's URL has no event stream. Use its bus, with a stage, or a webhook.");
}

function bookmarkOf(exchange: Exchange): [EventFeed, string] {
  return [machineOf(exchange).events, parseOrFail(SubscriberName, pathPart(exchange, "name"), "The name")];
}
