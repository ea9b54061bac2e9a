import { Failure } from "@mediabus/core/failure";
import { ServiceFacts } from "@mediabus/core/http/shapes";
import { isOwn } from "@mediabus/core/operations/confine";
import { operationRoute } from "./operation-route.ts";
import { json, type Route } from "./route.ts";

/** What concerns a tenant as a whole, and no one message or task. */
export const tenantRoutes: Route[] = [
  {
    name: "getService",
    method: "GET",
    path: "/v1/service",
    scope: undefined,
    summary: "Check a key, and learn the limits",
    gives: { 200: json(ServiceFacts) },
    async handle({ http, tenant, scopes, backend }) {
      const { maxRequestBytes, maxUploadBytes } = backend.limits;
      const facts = { inboxBucket: backend.inbox.bucket, hasEventStream: Boolean(backend.machine) };
      return http.json({ tenant, scopes, ...facts, maxRequestBytes, maxUploadBytes } satisfies ServiceFacts);
    },
  },
  operationRoute("usage"),
  operationRoute("create_webhook", { takesIdempotencyKey: true }),
  operationRoute("list_webhooks"),
  operationRoute("delete_webhook"),
  operationRoute("erase", {
    async run({ backend }, target, caller) {
      if (target.tenant === undefined || isOwn(target, caller)) return backend.operations.erase(target, caller);
      throw new Failure("notFound", "That is not this key's tenant. GET /v1/service names it.");
    },
  }),
];
