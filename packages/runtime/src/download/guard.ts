import { lookup } from "node:dns";
import { addAbortListener } from "node:events";
import type { LookupFunction } from "node:net";
import { Failure } from "@mediabus/core/failure";
import ipaddr from "ipaddr.js";

const globalIpv6 = ipaddr.parseCIDR("2000::/3");

/** Whether an IP address is on the open internet, and not private, loopback, link-local, reserved or a tunnel. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const ip = ipaddr.process(address);
  return ip.range() === "unicast" && (ip.kind() === "ipv4" || ip.match(globalIpv6));
}

/** `allowHosts` holds hosts, each for any port or, as `host:port`, for one. */
export function isAllowedHost(url: URL, allowHosts: readonly string[]): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return allowHosts.some((entry) => {
    const host = ipaddr.IPv6.isValid(entry) ? `[${entry}]` : entry;
    const allowedPort = /:(\d+)$/.exec(host)?.[1] ?? port;
    return URL.parse(`http://${host}`)?.hostname === url.hostname && allowedPort === port;
  });
}

/**
 * Refuses a URL for what can be seen without a lookup. The parser has by now turned every spelling of an address, such
 * as `0x7f.1` or `2130706433`, into the usual one. Addresses skip the lookup, so this is their only check.
 */
export function checkUrl(url: URL, allowHosts: readonly string[]): void {
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new Failure("blockedUrl", "Only http and https URLs are fetched. Upload the file instead.");
  }
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (ipaddr.isValid(host) && !isPublicAddress(host) && !isAllowedHost(url, allowHosts)) throw blocked(url.hostname);
}

/** Judges the very addresses that the socket will use, so a name cannot answer one way to us and another to it. */
export const publicLookup: LookupFunction = (hostname, options, done) => {
  lookup(hostname, { ...options, all: true }, (error, addresses) => {
    if (error) return done(error, []);
    const [first] = addresses;
    if (!first || !addresses.every(({ address }) => isPublicAddress(address))) return done(blocked(hostname), []);
    return options.all ? done(null, addresses) : done(null, first.address, first.family);
  });
};

/** Names that no public DNS has: one label, or an ending that is kept for private networks. */
const privateName = /^[^.]*\.?$|\.(localhost|localdomain|local|internal|intranet|lan|corp|home|arpa|svc)\.?$/;

/**
 * A proxy looks the name up itself, so the most that we can do is to look first. Some networks give only their proxy a
 * view of the public DNS, so a name that we cannot find goes through, unless it is plainly a private one.
 */
export async function checkNameForProxy(hostname: string, signal: AbortSignal): Promise<void> {
  if (hostname.startsWith("[") || ipaddr.isValid(hostname)) return;
  signal.throwIfAborted();
  const answer = Promise.withResolvers<Error | null>();
  using _ = addAbortListener(signal, () => answer.reject(signal.reason));
  publicLookup(hostname, {}, answer.resolve);
  const error = await answer.promise;
  if (error instanceof Failure || (error && privateName.test(hostname))) throw blocked(hostname);
}

function blocked(host: string): Failure {
  return new Failure(
    "blockedUrl",
    `${host} is not a public address. To reach it, add it to tools.media.urls.allowHosts.`,
  );
}
