import { keyPrefix, tenantOfKey } from "@mediabus/core/api/access-keys";
import type { Backend } from "@mediabus/core/http/backend";
import type { Context, MiddlewareHandler } from "hono";
import { Refusal } from "./errors.ts";

/** Whose everything is that comes with no key. */
const localTenant = "local";
const proxyHeaders = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via"];

/** Where no key is needed, one that is not ours is ignored, since OpenAI's clients will not start without one. */
export async function tenantOf(http: Context, { keys }: Backend, isKeyOptional: boolean): Promise<string> {
  const key = /^Bearer +(\S+)$/i.exec(http.req.header("authorization") ?? "")?.[1];
  if (isKeyOptional && !key?.startsWith(keyPrefix)) return localTenant;
  const advice = "`mediabus keys create` makes one.";
  if (!key) throw new Refusal(401, "auth", `Send a key, as "Authorization: Bearer KEY". ${advice}`);
  const tenant = await tenantOfKey(key, keys);
  if (!tenant) throw new Refusal(401, "auth", `This key is unknown or revoked. ${advice}`);
  return tenant;
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/** With no key to stop it, any site that the user visits could call us, directly or through a name of its own. */
export function refuseOtherSites(origins: readonly string[]): MiddlewareHandler {
  return (http, next) => {
    const own = URL.parse(`http://${http.req.header("host")}`);
    if (!own || !isLoopback(own.hostname)) {
      const advice = "Call it as 127.0.0.1 or localhost, or start it with --require-key.";
      throw new Refusal(403, "auth", `This server needs no key, so it answers to no other host name. ${advice}`);
    }
    if (proxyHeaders.some((name) => http.req.header(name))) {
      throw new Refusal(403, "auth", "This server needs no key, so it answers no proxy. Start it with --require-key.");
    }
    const origin = http.req.header("origin");
    if (origin !== undefined && origin !== own.origin && !origins.includes(origin)) {
      throw new Refusal(403, "auth", "Pages of another origin may not call this server. Allow one with --origin.");
    }
    return next();
  };
}
