import type { Backend } from "@mediabus/core/http/backend";
import { Hono } from "hono";
import { cors } from "hono/cors";
import { type Access, accessOf, openness, refuseOtherSites } from "./access.ts";
import { describeApi } from "./describe.ts";
import { errorResponse, StatusError } from "./errors.ts";
import { eventRoutes } from "./event-routes.ts";
import { healthOf } from "./health.ts";
import { linkRoute } from "./link-route.ts";
import { messageRoutes } from "./messages/routes.ts";
import { musicRoutes } from "./music-routes.ts";
import { openAiRoutes } from "./openai/routes.ts";
import { pageRoutes } from "./page.ts";
import { subscriptionRoutes } from "./subscription-routes.ts";
import { tenantRoutes } from "./tenant-routes.ts";
import { uploadRoute } from "./upload-route.ts";

export interface ApiOptions {
  /** Holds the built page. */
  pageFolder: string;
  /** Those whose pages may call the API. With none, CORS is closed. */
  origins?: readonly string[];
  /** Only for a server that listens on loopback. It holds until the first key is made. */
  isKeyOptional?: boolean;
}

const routes = [
  ...openAiRoutes,
  ...messageRoutes,
  ...musicRoutes,
  ...tenantRoutes,
  ...eventRoutes,
  ...subscriptionRoutes,
  uploadRoute,
  linkRoute,
];

const exposeHeaders = [
  "retry-after",
  "x-amz-version-id",
  ...["last-event-id", "message-id", "model", "partial", "warning"].map((name) => `mediabus-${name}`),
];

export function createApi(backend: Backend, { pageFolder, origins = [], isKeyOptional = false }: ApiOptions): Hono {
  const api = new Hono();
  const isOpen = openness(backend, isKeyOptional);

  // Whatever watches a server may call it by any name.
  api.get("/health", () => healthOf(backend.machine?.trouble()));
  api.use(async (http, next) => {
    http.header("cache-control", "no-store");
    http.header("x-content-type-options", "nosniff");
    http.header("referrer-policy", "no-referrer");
    if (await isOpen()) refuseOtherSites(http, origins);
    await next();
  });
  if (origins.length > 0) api.use(cors({ origin: [...origins], exposeHeaders }));

  for (const route of routes) {
    // A model's id has slashes, which not every client escapes.
    const path = route.path.replaceAll(/\{(\w+)\}/g, route.name === "getModel" ? ":$1{.+}" : ":$1");
    api.on(route.method, path, async (http) => {
      const letIn = async (): Promise<Access> => accessOf(http, backend, await isOpen(), route.scope);
      const isStillLetIn = (): Promise<boolean> => letIn().then(Boolean, () => false);
      return route.handle({ http, ...(await letIn()), backend, isStillLetIn });
    });
  }
  api.get("/openapi.json", (http) => http.json(describeApi(routes)));
  api.route("/", pageRoutes(pageFolder, backend.links.origins));

  api.notFound(async (http) => {
    if (http.req.path.startsWith("/v1/")) await accessOf(http, backend, await isOpen());
    throw new StatusError(
      404,
      "notFound",
      "There is no such route. /openapi.json lists them, and each starts with /v1.",
    );
  });
  return api.onError((error, http) => errorResponse(error, http, backend.telemetry));
}
