import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { understandFiles } from "@mediabus/runtime/in-process/understand";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { speech } from "../faults/messages.ts";
import { parseConfig } from "../support/config.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { startTestStack } from "../support/stack.ts";
import { vendorError, vendorText } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";

let respond = () => {};
const vendor = await startVendorServer((request) => respond(request));
const mediaWith = (more = {}) => ({
  tools: {
    media: {
      reuse: false,
      ...more,
      audio: {
        localFallback: false,
        models: [{ provider: "groq", baseUrl: vendor.url, maxSeconds: 4 }],
        ...more.audio,
      },
    },
  },
});
const stack = await startTestStack({ config: mediaWith() });
afterAll(() => Promise.all([stack.stop(), vendor.stop()]));

function understandHere(bytes, config = mediaWith()) {
  const path = join(scratchFolder(), "recording");
  writeFileSync(path, bytes);
  const message = { paths: [path], config: parseConfig(JSON.stringify(config)).config };
  return understandFiles({ ...message, tools: stack.tools, env: {}, warn() {} });
}

let uploads = 0;
async function understandThere(bytes) {
  const key = `uploads/${uploads++}`;
  await stack.upload(key, bytes);
  return (await stack.nextEvent(({ detail }) => detail.input.key === key, { timeoutMs: 110_000 })).detail;
}

describe.for([
  ["on the stack", understandThere],
  ["in process", understandHere],
])("%s", { timeout: 120_000 }, ([, understand]) => {
  test("30 notes are all read though their only vendor is down for 3 s", async () => {
    let downSince = 0;
    respond = () => {
      downSince ||= Date.now();
      if (Date.now() - downSince < 3000) return vendorError(503, "Overloaded");
    };
    const note = await speech(3);
    const results = await Promise.all(Array.from({ length: 30 }, () => understand(note)));
    expect(results.map(({ transcript }) => transcript)).toEqual(Array(30).fill(vendorText.transcript));
  });

  test("a rate limit costs a recording none of its parts, and few calls", async () => {
    let [answered, refused, pausedUntil] = [0, 0, 0];
    respond = () => {
      if (Date.now() >= pausedUntil) {
        if (++answered % 10 === 0) pausedUntil = Date.now() + 2000;
        return;
      }
      refused++;
      return { ...vendorError(429, "Slow down"), headers: { "retry-after": "2" } };
    };
    const [{ text, partial }] = (await understand(await speech(110))).attachments;
    expect(answered).toBeGreaterThanOrEqual(28);
    expect([text, partial]).toEqual([Array(answered).fill(vendorText.transcript).join(" "), undefined]);
    // Each of two workers may have a call on its way when a pause begins.
    expect(refused).toBeLessThanOrEqual(2 * Math.floor(answered / 10));
  });
});

describe("understand", () => {
  test("stops an attempt at the deadline", async () => {
    respond = () => ({ fault: "hang" });
    const config = mediaWith({ deadlineSeconds: 2, audio: { timeoutSeconds: 700 } });
    expect((await understandHere(await speech(3), config)).attachments[0].reason).toBe("deadline");
  });

  test("keeps nothing but the subtitles that it names, for the user alone", async () => {
    respond = () => ({ json: { text: "Hi.", segments: [{ start: 0, end: 1, text: "Hi." }] } });
    const note = await speech(3);
    const cache = scratchFolder();
    vi.stubEnv("MEDIABUS_CACHE_DIR", cache);
    onTestFinished(() => void vi.unstubAllEnvs());

    await understandHere(note);
    expect(readdirSync(cache)).toEqual([]);
    const [{ subtitles }] = (await understandHere(note, mediaWith({ audio: { subtitles: "always" } }))).attachments;
    expect(readdirSync(cache, { recursive: true }).filter((name) => name.includes("."))).toHaveLength(2);
    expect(statSync(fileURLToPath(subtitles.srt)).mode & 0o077).toBe(0);
  });
});
