import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, orFailure } from "@mediabus/core/failure";
import { redactUrl } from "@mediabus/core/text";
import type { Response } from "undici";
import { basicAuth } from "./basic-auth.ts";
import { connectionFailure, PassingFault, statusFailure } from "./faults.ts";
import { checkNameForProxy, checkUrl, isAllowedHost, publicLookup } from "./guard.ts";

const maxRedirects = 5;
const retryDelaysMs = [250, 1000];
const redirectStatuses = new Set([301, 302, 303, 307, 308]);

interface DownloadOptions {
  /** Counted after decompression. */
  maxBytes: number;
  /** For everything: redirects, retries and the body. */
  timeoutSeconds: number;
  /** Hosts that may be private. */
  allowHosts: readonly string[];
  directory: string;
  /** For its proxy variables. */
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

interface Transfer extends DownloadOptions {
  path: string;
  signal: AbortSignal;
}

/** Fetches a URL that a user gave into a new file, from public addresses only. Throws a `Failure` that says why not. */
export async function download(address: string, options: DownloadOptions): Promise<{ path: string; bytes: number }> {
  const url = URL.parse(address);
  if (!url)
    throw new Failure("blockedUrl", "The URL is not valid. Give a whole one, such as https://example.com/a.ogg.");

  const deadline = performance.now() + options.timeoutSeconds * 1000;
  const timeout = AbortSignal.timeout(Math.ceil(options.timeoutSeconds * 1000));
  const signal = AbortSignal.any(options.signal ? [options.signal, timeout] : [timeout]);
  const path = join(options.directory, randomUUID());
  try {
    return { path, bytes: await withRetries(url, { ...options, path, signal }, deadline) };
  } catch (error) {
    await rm(path, { force: true });
    options.signal?.throwIfAborted();
    if (!timeout.aborted) throw error;
    const limit = `${options.timeoutSeconds} s`;
    throw new Failure("timeout", `${redactUrl(address)} did not arrive within ${limit}. Upload the file instead.`);
  }
}

async function withRetries(url: URL, transfer: Transfer, deadline: number): Promise<number> {
  for (let retry = 0; ; retry++) {
    const result = await orFailure(follow(url, transfer));
    if (!(result instanceof Failure)) return result;

    const usualDelayMs = retryDelaysMs[retry];
    if (!(result instanceof PassingFault) || usualDelayMs === undefined) throw result;
    const delayMs = Math.max(usualDelayMs, result.retryAfterMs);
    if (performance.now() + delayMs > deadline) throw result;
    await sleep(delayMs, undefined, { signal: transfer.signal });
  }
}

async function follow(first: URL, transfer: Transfer): Promise<number> {
  const { allowHosts, env, signal } = transfer;
  const { createDispatcher, EnvHttpProxyAgent, fetch } = await import("./undici.ts");
  let url = first;
  for (let redirects = 0; redirects <= maxRedirects; redirects++) {
    checkUrl(url, allowHosts);
    const isGuarded = !isAllowedHost(url, allowHosts);
    // Vendor calls warn of a malformed proxy variable, so each download need not.
    const dispatcher = createDispatcher(env, () => {}, isGuarded ? { lookup: publicLookup } : undefined);
    try {
      if (isGuarded && dispatcher instanceof EnvHttpProxyAgent) await checkNameForProxy(url.hostname, signal);
      const headers = { "user-agent": "mediabus", ...(url.origin === first.origin && basicAuth(first)) };
      const bare = url.origin + url.pathname + url.search;
      const response = await fetch(bare, { dispatcher, headers, signal, redirect: "manual" });
      const location = redirectStatuses.has(response.status) && response.headers.get("location");
      const next = location && URL.parse(location, url.href);
      if (!next) return await save(response, first, transfer);
      url = next;
    } catch (error) {
      throw connectionFailure(error, first);
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new Failure(
    "unavailable",
    `${redactUrl(first.href)} redirects over ${maxRedirects} times. Give the final URL.`,
  );
}

async function save(response: Response, url: URL, { path, maxBytes, signal }: Transfer): Promise<number> {
  if (!response.ok) throw statusFailure(response, url);
  const tooLarge = new Failure("tooLarge", `${redactUrl(url.href)} is over ${maxBytes} bytes. Send a smaller file.`);
  if (Number(response.headers.get("content-length")) > maxBytes) throw tooLarge;

  let bytes = 0;
  async function* capped(): AsyncIterable<Uint8Array> {
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge;
      yield chunk;
    }
  }
  await pipeline(capped, createWriteStream(path), { signal });
  return bytes;
}
