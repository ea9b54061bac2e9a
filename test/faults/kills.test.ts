import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { fixture, generate } from "../support/fixtures.ts";
import { startTestStack } from "../support/stack.ts";
import { vendorText } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const vendor = await startVendorServer();
const remote = { provider: "openai", model: "remote", baseUrl: vendor.url };
const stack = await startTestStack({
  leaseSeconds: 3,
  config: {
    tools: { media: { image: { models: [remote] }, audio: { models: [{ type: "engine", id: "speech" }, remote] } } },
  },
});
afterAll(() => stack.stop().finally(vendor.stop));

/** The processes of that name that this stack's handlers have started. */
function childrenOf(handler, name) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).split("\n");
  return rows.flatMap((row) => {
    const [pid, parent, program] = row.trim().split(/\s+/);
    return stack.processes(handler).includes(Number(parent)) && program.includes(name) ? [Number(pid)] : [];
  });
}

test("a worker killed in mid-job is followed by another, which also clears its scratch away", async () => {
  vendor.next({ fault: "hang" });
  await stack.upload("uploads/photo", await readFile(await fixture("photo.png")));
  await stack.waitFor("the vendor call", () => vendor.requests.length === 1);
  const leftovers = () =>
    readdirSync(stack.directory, { recursive: true }).filter((path) => path.endsWith("attachment"));
  expect(leftovers()).toHaveLength(1);
  for (const pid of stack.processes("image-worker")) process.kill(pid, "SIGKILL");

  expect((await stack.nextEvent()).detail.statusLine).toBe("📎 Media: image ok (openai/remote)");
  expect(vendor.requests).toHaveLength(2);
  expect(leftovers()).toEqual([]);
});

test("a job that outlasts its lease several times over keeps it, and is paid for once", async () => {
  const before = vendor.requests.length;
  vendor.next({ delayMs: 10_000, json: { choices: [{ message: { content: "Slow." }, finish_reason: "stop" }] } });
  await stack.upload("uploads/slow", await readFile(await fixture("photo.jpg")));
  expect((await stack.nextEvent()).detail.attachments[0].text).toBe("Slow.");
  expect(vendor.requests.length - before).toBe(1);
});

test("when whisper.cpp is killed the signal is reported, and the next entry runs", async () => {
  const english = join(import.meta.dirname, "../fixtures/speech/english.ogg");
  await stack.upload(
    "uploads/note",
    await readFile(await generate("minute.flac", ["-stream_loop", "20", "-i", english])),
  );
  const engine = stack.tools.speechEnginePath;
  process.kill(await stack.waitFor("whisper.cpp", () => childrenOf("audio-worker", engine)[0]), "SIGKILL");

  expect((await stack.nextEvent()).detail.attachments[0]).toMatchObject({
    text: vendorText.transcript,
    attempts: [
      { model: "parakeet", outcome: "failed", message: expect.stringContaining("SIGKILL") },
      { outcome: "ok" },
    ],
  });
});
