import { readFile } from "node:fs/promises";
import { fixture } from "../support/fixtures.ts";
import { musicKeys, startMusicVendors } from "../support/music-vendors.ts";
import { vendorError, vendorText } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";

export type Vendors = Awaited<ReturnType<typeof startVendors>>;

/** Options that make the stand-in for speech behave so, by way of the prompt. */
export const prompted = (prompt: string) => ({ options: JSON.stringify({ audio: { prompt } }) });

/** Stand-ins for all that a server calls, and the `config` and `keys` that point one at them and at no engine. */
export async function startVendors() {
  const music = await startMusicVendors();
  const note = await readFile(await fixture("voice.ogg"));
  /** Requests whose prompt holds one of these words are refused, or never answered. */
  const down = new Set(["always-down"]);
  const hung = new Set(["always-hung"]);
  const held = new Map<string, Promise<void>>();
  const reading = await startVendorServer(async ({ path, body }) => {
    for (const [word, release] of held) if (body.includes(word)) await release;
    if (path === "/note.ogg") return { body: note };
    if ([...down].some((word) => body.includes(word))) return vendorError(500, "Internal error");
    if ([...hung].some((word) => body.includes(word))) return { fault: "hang" };
    const text = vendorText.transcript;
    if (path.endsWith("/transcriptions")) return { json: { text, segments: [{ start: 0.2, end: 2.8, text }] } };
  });
  const entry = { provider: "openai", baseUrl: reading.url, price: { perRequestUsd: 0.25 } };
  const base = music.config();
  const media = {
    ...base.tools.media,
    retryForSeconds: 0,
    audio: { localFallback: false, models: [{ ...entry, model: "whisper-1" }] },
    image: { localFallback: false, ocr: "never", models: [entry] },
  };
  return {
    music,
    reading,
    down,
    hung,
    held,
    config: { ...base, tools: { media } },
    keys: musicKeys,
    callsWith: (word: string) => reading.requests.filter(({ body }) => body.includes(word)),
    stop: () => Promise.all([music.stop(), reading.stop()]),
  };
}
