import { EraseArguments, Erased } from "@mediabus/core/api/erase-operation";
import { UsageArguments, UsageReport } from "@mediabus/core/api/usage-operation";
import { Failure } from "@mediabus/core/failure";
import { linkSeconds } from "@mediabus/core/http/backend";
import { PresignedUpload, ServiceFacts } from "@mediabus/core/http/shapes";
import * as z from "zod";
import { jsonOf } from "./body.ts";
import { newFileKey } from "./inbox-keys.ts";
import { absolute, json, operate, type Route, route } from "./route.ts";

const UploadOrder = z.strictObject({
  filename: z.string().optional(),
  bytes: z.int().min(1).describe("The file's exact size."),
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
      return http.json({ tenant, maxRequestBytes, maxUploadBytes } satisfies ServiceFacts);
    },
  }),
  route({
    name: "createUpload",
    method: "POST",
    path: "/v1/uploads",
    summary: "Get a link to upload a file that is too large for a request",
    takes: json(UploadOrder),
    gives: { 200: json(PresignedUpload) },
    async handle(call) {
      const { inbox, links, limits, now } = call.backend;
      using _place = call.takePlace();
      const { filename, bytes } = await jsonOf(call.http.req.raw, UploadOrder);
      if (bytes > limits.maxUploadBytes) {
        throw new Failure("tooLarge", `A file may have at most ${limits.maxUploadBytes} bytes. Send a smaller one.`);
      }
      const key = newFileKey("uploads", call.tenant, filename);
      const expiresAt = new Date(now() + linkSeconds * 1000).toISOString();
      const { url, headers } = await links.upload(key, bytes);
      const upload = { uri: inbox.uriOf(key), url: absolute(call, url), method: "PUT", headers, expiresAt } as const;
      return call.http.json(upload satisfies PresignedUpload);
    },
  }),
  route({
    name: "getUsage",
    method: "GET",
    path: "/v1/usage",
    summary: "Sum messages and costs, by UTC day and by model",
    query: UsageArguments.omit({ tenant: true }),
    gives: { 200: json(UsageReport) },
    handle: async (call, days) =>
      call.http.json(await operate<UsageReport>(call, "usage", { ...days, tenant: call.tenant })),
  }),
  route({
    name: "erase",
    method: "POST",
    path: "/v1/erase",
    summary: "Erase a session's messages and tasks, or all of your tenant's. Call it until `done`",
    takes: json(EraseArguments),
    gives: { 200: json(Erased) },
    async handle(call) {
      const target = await jsonOf(call.http.req.raw, EraseArguments);
      if (target.tenant !== undefined && target.tenant !== call.tenant) {
        throw new Failure("notFound", "That is not this key's tenant. GET /v1/service names it.");
      }
      return call.http.json(await operate<Erased>(call, "erase", target));
    },
  }),
];
