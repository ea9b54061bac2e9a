import type { AccessKey, KeyScope } from "@mediabus/core/api/access-keys";
import { Failure } from "@mediabus/core/failure";
import type { Backend } from "@mediabus/core/http/backend";
import { tenantHeader } from "@mediabus/core/operations/http-request";
import { findKey, hasExpired, looksLikeKey } from "@mediabus/core/operations/keys";
import type { Context } from "hono";
import { StatusError } from "./errors.ts";

/** Whose everything is that comes with no key. */
const localTenant = "local";
const proxyHeaders = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via"];

/** Whether callers need no key. That ends for good with the first key, since one that is revoked is still listed. */
export function openness({ keys }: Backend, isKeyOptional: boolean): () => Promise<boolean> {
  let isOpen = isKeyOptional;
  return async () => {
    isOpen &&= (await keys.list()).length === 0;
    return isOpen;
  };
}

export type Access = Pick<AccessKey, "tenant" | "scopes">;

/** Throws unless the caller may do what `scope` covers. */
export async function accessOf(http: Context, backend: Backend, isOpen: boolean, scope?: KeyScope): Promise<Access> {
  const written = http.req.header("authorization") ?? "";
  // OpenAI's clients will not start without a key, so one that does not look like ours is ignored.
  const access = isOpen && !looksLikeKey(written) ? { tenant: localTenant } : await keyIn(written, backend);
  const named = http.req.header(tenantHeader);
  if (named !== undefined && named !== encodeURIComponent(access.tenant)) {
    throw new Failure("badRequest", "The tenant that is named is not this key's. GET /v1/service names it.");
  }
  if (scope) requireScope(access, scope);
  return access;
}

export function requireScope({ scopes }: Access, scope: KeyScope): void {
  if (!scopes || scopes.includes(scope)) return;
  throw new StatusError(403, "auth", `This needs a key with the scope ${scope}, and yours has ${scopes.join(", ")}.`);
}

async function keyIn(authorization: string, { keys, now }: Backend): Promise<Access> {
  const written = /^Bearer +([\w-]+)$/i.exec(authorization)?.[1];
  const key = written ? await findKey(written, keys) : undefined;
  if (key && !hasExpired(key, now())) return { tenant: key.tenant, scopes: key.scopes };
  const problem = !written
    ? 'Send a key as "Authorization: Bearer KEY", with no quotes around it.'
    : key
      ? `This key's last day was ${key.expires}.`
      : "This key is unknown or revoked.";
  throw new StatusError(401, "auth", `${problem} \`mediabus keys create\` makes one.`);
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/** With no key to stop it, any site that the user visits could call us, directly or through a name of its own. */
export function refuseOtherSites(http: Context, origins: readonly string[]): void {
  const own = URL.parse(`http://${http.req.header("host")}`);
  if (!own || !isLoopback(own.hostname)) {
    const advice = "Call it as 127.0.0.1 or localhost, or start it with --require-key.";
    throw new StatusError(403, "auth", `This server needs no key, so it answers to no other host name. ${advice}`);
  }
  if (proxyHeaders.some((name) => http.req.header(name))) {
    throw new StatusError(
      403,
      "auth",
      "This server needs no key, so it answers no proxy. Start it with --require-key.",
    );
  }
  const origin = http.req.header("origin");
  if (origin !== undefined && origin !== own.origin && !origins.includes(origin)) {
    throw new StatusError(403, "auth", "Pages of another origin may not call this server. Allow one with --origin.");
  }
}
