import { Failure } from "@mediabus/core/failure";
import { linkSeconds } from "@mediabus/core/http/backend";
import { PresignedUpload, ServiceFacts } from "@mediabus/core/http/shapes";
import { isOwn } from "@mediabus/core/operations/confine";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import { jsonOf } from "./body.ts";
import { newFileKey } from "./inbox-keys.ts";
import { operationRoute } from "./operation-route.ts";
import { absolute, json, type Route, route } from "./route.ts";

const UploadOrder = z.strictObject({
  filename: z.string().optional(),
  bytes: z.int().min(0).describe("The file's exact size."),
});

/** What concerns a tenant as a whole, and no one message or task. */
export const tenantRoutes: Route[] = [
  route({
    name: "getService",
    method: "GET",
    path: "/v1/service",
    summary: "Check a key, and learn the limits",
    gives: { 200: json(ServiceFacts) },
    async handle({ http, tenant, backend }) {
      const { maxRequestBytes, maxUploadBytes } = backend.limits;
      return http.json({
        tenant,
        inboxBucket: backend.inbox.bucket,
        maxRequestBytes,
        maxUploadBytes,
      } satisfies ServiceFacts);
    },
  }),
  route({
    name: "createUpload",
    method: "POST",
    path: "/v1/uploads",
    summary: "Get a link to upload a file that is too large for a request",
    takes: json(UploadOrder),
    gives: { 200: json(PresignedUpload) },
    async handle(exchange) {
      const { inbox, links, limits, now } = exchange.backend;
      using _place = exchange.takePlace();
      const { filename, bytes } = parseOrFail(UploadOrder, await jsonOf(exchange.http.req.raw));
      if (bytes > limits.maxUploadBytes) {
        throw new Failure("tooLarge", `A file may have at most ${limits.maxUploadBytes} bytes. Send a smaller one.`);
      }
      const key = newFileKey("uploads", exchange.tenant, filename);
      const expiresAt = new Date(now() + linkSeconds * 1000).toISOString();
      const { url, headers } = await links.upload(key, bytes);
      const upload = {
        uri: inbox.uriOf(key),
        url: absolute(exchange, url),
        method: "PUT",
        headers,
        expiresAt,
      } as const;
      return exchange.http.json(upload satisfies PresignedUpload);
    },
  }),
  operationRoute("usage", { name: "getUsage" }),
  operationRoute("erase", {
    name: "erase",
    async run({ backend }, target, caller) {
      if (target.tenant === undefined || isOwn(target, caller)) return backend.operations.erase(target, caller);
      throw new Failure("notFound", "That is not this key's tenant. GET /v1/service names it.");
    },
  }),
];
