import { addAbortListener } from "node:events";
import { SubscriberName } from "@mediabus/core/events/subscriber-name";
import type { Subscriptions } from "@mediabus/core/http/machine";
import { NextEvent } from "@mediabus/core/http/shapes";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import { jsonOf } from "./body.ts";
import { EventId, machineOf } from "./event-routes.ts";
import { type Exchange, json, pathPart, type Route } from "./route.ts";

const longestWaitMs = 20_000;
/** A new event ends a wait at once. One whose lease is over is noticed this late. */
const lookEveryMs = 1000;

const seconds = z.int().min(0).max(3600);
const Lease = z.strictObject({ leaseSeconds: seconds.min(1).default(60) });
const Settlement = z.strictObject({
  id: EventId,
  hideSeconds: seconds.optional().describe("When it is to come again. Without this, it is done."),
});
const route = { path: "/v1/subscriptions/{name}", scope: "read", gives: { 200: json(z.object({})) } } as const;

export const subscriptionRoutes: Route[] = [
  {
    ...route,
    name: "createSubscription",
    method: "POST",
    summary: "On `serve`, keep the tenant's events from now on for a named reader",
    async handle(exchange) {
      const [subscriptions, name] = subscriptionOf(exchange);
      subscriptions.create(exchange.tenant, name);
      return exchange.http.json({});
    },
  },
  {
    ...route,
    name: "takeEvent",
    method: "POST",
    path: `${route.path}/next`,
    summary: "Wait up to 20 s for a subscription's next event, which others do not get during its lease",
    takes: json(Lease),
    gives: { 200: json(NextEvent) },
    async handle(exchange) {
      const { leaseSeconds } = await jsonOf(exchange.http.req.raw, Lease);
      return exchange.http.json(await nextEvent(exchange, leaseSeconds));
    },
  },
  {
    ...route,
    name: "settleEvent",
    method: "POST",
    path: `${route.path}/settle`,
    summary: "Say that a subscription's event is done, or when it is to come again",
    takes: json(Settlement),
    async handle(exchange) {
      const [subscriptions, name] = subscriptionOf(exchange);
      const { id, hideSeconds } = await jsonOf(exchange.http.req.raw, Settlement);
      subscriptions.settle(exchange.tenant, name, Number(id), hideSeconds);
      return exchange.http.json({});
    },
  },
  {
    ...route,
    name: "removeSubscription",
    method: "DELETE",
    summary: "Forget a subscription",
    async handle(exchange) {
      const [subscriptions, name] = subscriptionOf(exchange);
      subscriptions.remove(exchange.tenant, name);
      return exchange.http.json({});
    },
  },
];

async function nextEvent(exchange: Exchange, leaseSeconds: number): Promise<NextEvent> {
  const { tenant, http, isStillLetIn } = exchange;
  const [{ events, stopping }, [subscriptions, name]] = [machineOf(exchange), subscriptionOf(exchange)];
  let woken = Promise.withResolvers<void>();
  using _watch = events.watch(tenant, (changedId) => changedId || woken.resolve());
  using _timer = setInterval(() => woken.resolve(), lookEveryMs);
  using _stop = addAbortListener(stopping, () => woken.resolve());
  const deadline = Date.now() + longestWaitMs;
  while (Date.now() < deadline && !stopping.aborted && !http.req.raw.signal.aborted && (await isStillLetIn())) {
    woken = Promise.withResolvers();
    const taken = await subscriptions.take(tenant, name, leaseSeconds);
    if (taken) return { delivery: { id: String(taken.position), count: taken.count, event: JSON.parse(taken.json) } };
    await woken.promise;
  }
  return {};
}

function subscriptionOf(exchange: Exchange): [Subscriptions, string] {
  const { subscriptions } = machineOf(exchange).events;
  return [subscriptions, parseOrFail(SubscriberName, pathPart(exchange, "name"), "The name")];
}
