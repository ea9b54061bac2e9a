// A quiet tenant's wait, from its upload to its event, on an idle stack and behind a noisy tenant's 2,000 uploads.
// The emulator's queues ignore groups, so this shows `maxConcurrent` alone.
import { setTimeout as sleep } from "node:timers/promises";
import { speech } from "../faults/messages.ts";
import { startTestStack } from "../support/stack.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { median, printTable, timed } from "./report.ts";

const flood = 2000;
const vendorMs = 500;
const rounds = 9;
const note = await speech(3);

await using vendor = await startVendorServer(async () => {
  vendor.requests.length = 0;
  await sleep(vendorMs);
});
const audio = { localFallback: false, models: [{ provider: "openai", baseUrl: vendor.url }] };
const config = { tenants: { "*": { maxConcurrent: 2 } }, tools: { media: { reuse: false, audio } } };
await using stack = await startTestStack({ config, workerConcurrency: 4 });

let sent = 0;
async function send(tenant) {
  const key = `uploads/${tenant}-${sent++}`;
  await stack.upload(key, note, { "mediabus-tenant": tenant });
  return key;
}
const quietWait = () =>
  timed(async () => {
    const key = await send("quiet");
    await stack.waitFor("its event", () => stack.events.some(({ detail }) => detail.input.key === key), {
      timeoutMs: 600_000,
    });
  });
async function medianWait() {
  const waits = [];
  while (waits.length < rounds) waits.push(await quietWait());
  return median(waits);
}

// Warms every worker.
await Promise.all(["a", "a", "b", "b"].map(send));
await stack.waitFor("the first events", () => stack.events.length === 4);
const idle = await medianWait();
for (let count = 0; count < flood; count++) await send("noisy");
const atOnce = await quietWait();
const behind = await medianWait();
const waiting = sent - stack.events.length;

const row = (name, ms) => [name, Math.round(ms), (ms / idle).toFixed(2)];
printTable(
  ["The quiet tenant's note", "Wait (ms)", "Ratio"],
  [
    row(`on an idle stack, median of ${rounds}`, idle),
    row("straight after the flood's last upload", atOnce),
    row(`the next ${rounds}, median, with ${waiting} of the flood still waiting`, behind),
  ],
);
