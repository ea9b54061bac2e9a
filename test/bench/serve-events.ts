// Whether, and how soon, `serve` tells of its results, and what open streams cost. The messages are short texts. It needs /proc.
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { Agent, createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { streamedEvents } from "@mediabus/client/http/event-stream";
import { streamAt } from "@mediabus/client/http/transport";
import { Webhook } from "standardwebhooks";
import { startServe } from "../support/serve.ts";
import { printTable, quantile, timed } from "./report.ts";

const config = { tools: { media: { audio: { enabled: false }, urls: { allowHosts: ["127.0.0.1"] } } } };

async function freshServe() {
  const cwd = mkdtempSync(join(tmpdir(), "mediabus-bench-"));
  process.on("exit", () => rmSync(cwd, { recursive: true }));
  const server = await startServe({ cwd, config });
  return { ...server, restart: () => startServe({ cwd, config, flags: ["--port", new URL(server.url).port] }) };
}

/** Until the server has taken it, as a bot would. */
async function send(url: string, index: number, query = "") {
  for (;;) {
    const body = new FormData();
    body.set("file", new Blob([`Note number ${index}.`]), "note.txt");
    const init = { method: "POST", body, headers: { "idempotency-key": `${index}` } };
    const answer = await fetch(`${url}/v1/messages${query}`, init)
      .then((response) => response.json())
      .catch(() => undefined);
    if (answer?.messageId) return answer.messageId;
    await sleep(100);
  }
}

async function startReceiver(url: string, isDown = () => false) {
  const arrivals = new Map<string, number>();
  const server = createServer(async (incoming, response) => {
    if (isDown()) return response.destroy();
    const body = await text(incoming).catch(() => "");
    const at = performance.now();
    response.end();
    if (body && incoming.url === "/")
      arrivals.set(new Webhook(secret).verify(body, incoming.headers).detail.messageId, at);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const own = `http://127.0.0.1:${server.address().port}`;
  const made = await fetch(`${url}/v1/webhooks`, { method: "POST", body: JSON.stringify({ url: own }) });
  const { secret } = await made.json();
  return { arrivals, url: own };
}

async function underKills(count: number, kills: number) {
  const first = await freshServe();
  let server = first;
  let isLoaded = true;
  const { arrivals } = await startReceiver(first.url, () => isLoaded && Date.now() % 6000 < 2000);
  const [streamed, closing] = [new Set(), new AbortController()];
  const following = Array.fromAsync(streamedEvents(streamAt(first), "0", closing.signal), ({ json }) => {
    streamed.add(JSON.parse(json).detail.messageId);
  });
  const ids = [];
  let killing = Promise.resolve();
  const indexes = Array.from({ length: count }).keys();
  async function sender() {
    for (const index of indexes) {
      ids.push(await send(first.url, index));
      if (index % (count / kills) !== 50) continue;
      killing = killing.then(async () => {
        await server.kill();
        server = await first.restart();
      });
    }
  }
  await Promise.all(Array.from({ length: 4 }, sender));
  await killing;
  isLoaded = false;
  const missed = () => [arrivals, streamed].map((seen) => ids.filter((id) => !seen.has(id)).length);
  for (const end = Date.now() + 600_000; missed().some(Boolean) && Date.now() < end; ) await sleep(200);
  closing.abort();
  await Promise.all([following, server.stop()]);
  printTable(["Messages", "Kills", "Missed by webhook", "Missed by stream"], [[new Set(ids).size, kills, ...missed()]]);
}

async function latency(count: number) {
  await using server = await freshServe();
  const receiver = await startReceiver(server.url);
  const agent = new Agent({ keepAlive: true });
  const barePost = async () => {
    const [response] = await once(
      request(`${receiver.url}/bare`, { method: "POST", agent }).end("a".repeat(1500)),
      "response",
    );
    await text(response);
  };
  const [told, bare] = [[], []];
  for (let index = -200; index < count; index++) {
    const id = await send(server.url, index, "?wait=30");
    const answeredAt = performance.now();
    while (!receiver.arrivals.has(id)) await sleep(1);
    const times = [receiver.arrivals.get(id) - answeredAt, await timed(barePost)];
    if (index >= 0) for (const [at, list] of [told, bare].entries()) list.push(times[at]);
  }
  agent.destroy();
  printTable(
    ["Percentile", "From a waiting caller's answer to the webhook (ms)", "A bare POST (ms)", "Ratio"],
    [0.5, 0.99].map((share) => {
      const [a, b] = [quantile(told, share), quantile(bare, share)];
      return [share * 100, a.toFixed(2), b.toFixed(2), `${(a / b).toFixed(1)}x`];
    }),
  );
}

async function memoryWith(streams: number) {
  await using server = await freshServe();
  const open = await Array.fromAsync({ length: streams }, async () => {
    const [response] = await once(request(`${server.url}/v1/events`).end(), "response");
    return response.on("error", () => {}).resume();
  });
  for (let index = 0; index < 20; index++) await send(server.url, index, "?wait=30");
  await sleep(2000);
  const status = readFileSync(`/proc/${server.child.pid}/status`, "utf8");
  for (const response of open) response.destroy();
  return Number(/VmRSS:\s*(\d+)/.exec(status)[1]) / 1024;
}

const [none, many] = [await memoryWith(0), await memoryWith(1000)];
printTable(
  ["With no stream (MiB)", "With 1,000, each sent 20 events (MiB)", "Ratio"],
  [[Math.round(none), Math.round(many), `${(many / none).toFixed(2)}x`]],
);
await latency(1000);
await underKills(2000, 20);
