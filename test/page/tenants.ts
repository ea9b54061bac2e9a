// A `serve` that needs a key, with stand-ins for its vendors, on which each test is a tenant of its own.
import { randomUUID } from "node:crypto";
import type { Page } from "playwright-core";
import { afterEach } from "vitest";
import { callerOf } from "../http/caller.ts";
import { type MusicVendors, startMusicVendors } from "../support/music-vendors.ts";
import type { Serve } from "../support/serve.ts";
import { temporaryServe } from "../support/temporary-serve.ts";
import { type Responder, startVendorServer } from "../support/vendor-server.ts";
import { useBrowser } from "./visit.ts";

export let serve: Serve;
export let music: MusicVendors;
export let reader: Awaited<ReturnType<typeof startVendorServer>>;
let respond: Responder | undefined;

/** For a test that wants the vendor that reads files to answer other than as usual. */
export function respondWith(responder: Responder | undefined) {
  respond = responder;
}

export function useTenants() {
  afterEach(() => respondWith(undefined));
  return useBrowser(async (running) => {
    music = running.use(await startMusicVendors());
    reader = running.use(await startVendorServer((request) => respond?.(request)));
    const entry = (model: string, perRequestUsd: number) => ({
      provider: "openai",
      model,
      baseUrl: reader.url,
      price: { perRequestUsd },
    });
    const config = music.config();
    Object.assign(config.tools.media, {
      retryForSeconds: 0,
      audio: {
        attachments: { mode: "all", maxAttachments: 2 },
        localFallback: false,
        models: [{ ...entry("whisper-1", 0.25), maxSeconds: 150 }, entry("whisper-spare", 0.004)],
      },
      image: { localFallback: false, ocr: "never", models: [entry("vision", 0.01)] },
    });
    serve = await temporaryServe(running, { config, flags: ["--require-key", "--max-bytes", "20000000"] });
  });
}

export async function newTenant(tenant = randomUUID().slice(0, 8)) {
  const { id, key } = await serve.createKey(tenant);
  return { ...callerOf(serve.url, key), url: serve.url, id, key };
}

export const main = (page: Page) => page.getByRole("main");
export const rows = (page: Page) => main(page).getByRole("listitem");
export const textFile = (name: string, text = "Some words.") => new File([text], name);
