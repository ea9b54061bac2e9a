import type { Backend } from "@mediabus/core/http/backend";
import { Hono } from "hono";
import { cors } from "hono/cors";
import { openness, refuseOtherSites, tenantOf } from "./access.ts";
import { describeApi } from "./describe.ts";
import { errorResponse, StatusError } from "./errors.ts";
import { linkRoute } from "./link-route.ts";
import { messageRoutes } from "./messages/routes.ts";
import { musicRoutes } from "./music-routes.ts";
import { openAiRoutes } from "./openai/routes.ts";
import { pageRoutes } from "./page.ts";
import type { Exchange } from "./route.ts";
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

const routes = [...openAiRoutes, ...messageRoutes, ...musicRoutes, ...tenantRoutes, uploadRoute, linkRoute];

const exposeHeaders = [
  "retry-after",
  "x-amz-version-id",
  ...["message-id", "model", "partial", "warning"].map((name) => `mediabus-${name}`),
];

export function createApi(backend: Backend, { pageFolder, origins = [], isKeyOptional = false }: ApiOptions): Hono {
  const api = new Hono();
  const isOpen = openness(backend, isKeyOptional);
  const takePlace = placesOf(backend);

  api.use(async (http, next) => {
    http.header("cache-control", "no-store");
    http.header("x-content-type-options", "nosniff");
    http.header("referrer-policy", "no-referrer");
    if (await isOpen()) refuseOtherSites(http, origins);
    await next();
  });
  if (origins.length > 0) api.use(cors({ origin: [...origins], exposeHeaders }));

  for (const route of routes) {
    api.on(route.method, route.path.replaceAll(/\{(\w+)\}/g, ":$1"), async (http) => {
      const tenant = await tenantOf(http, backend, await isOpen());
      return route.handle({ http, tenant, backend, takePlace });
    });
  }
  api.get("/openapi.json", (http) => http.json(describeApi(routes)));
  api.route("/", pageRoutes(pageFolder, backend.links.origins));

  api.notFound(async (http) => {
    if (http.req.path.startsWith("/v1/")) await tenantOf(http, backend, await isOpen());
    throw new StatusError(
      404,
      "notFound",
      "There is no such route. /openapi.json lists them, and each starts with /v1.",
    );
  });
  return api.onError((error, http) => errorResponse(error, http, backend.telemetry));
}

/** What is still being received counts too, or a burst would all get in before any of it showed. */
function placesOf({ room }: Backend): Exchange["takePlace"] {
  let taken = 0;
  return () => {
    if (room && room() <= taken) throw new StatusError(429, "rateLimit", "The backlog is full. Try again shortly.");
    taken += 1;
    return {
      [Symbol.dispose]() {
        taken -= 1;
      },
    };
  };
}
