import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { speech } from "../faults/messages.ts";
import { parseConfig } from "../support/config.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { startTestStack } from "../support/stack.ts";
import { understandFiles } from "../support/understand.ts";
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
  ["on the stack", understandThere, 2],
  ["in process", understandHere, 8],
])("%s", { timeout: 120_000 }, ([, understand, jobsAtOnce]) => {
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
    // Each job that runs may have a call on its way when a pause begins.
    expect(refused).toBeLessThanOrEqual(jobsAtOnce * Math.floor(answered / 10));
  });
});

describe("understand", () => {
  test("stops an attempt at the deadline", async () => {
    respond = () => ({ fault: "hang" });
    const config = mediaWith({ deadlineSeconds: 2, audio: { timeoutSeconds: 700 } });
    expect((await understandHere(await speech(3), config)).attachments[0].reason).toBe("deadline");
  });
});
