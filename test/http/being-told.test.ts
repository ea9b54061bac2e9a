import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@mediabus/client/index";
import { createParser } from "eventsource-parser";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startBot } from "../../examples/webhook-bot.ts";
import { startCli } from "../support/cli.ts";
import { fixture } from "../support/fixtures.ts";
import { vendorText } from "../support/vendor-replies.ts";
import { callerOf, refusal } from "./caller.ts";
import { newReceiver } from "./receiver.ts";
import { serversOnVendors } from "./running.ts";
import { prompted } from "./vendors.ts";

const { vendors, start } = await serversOnVendors();
const onPortOf = ({ url, cwd }) => start({ cwd, flags: ["--port", new URL(url).port] });

async function openStream(url: string, headers = {}, query = "") {
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  const response = await fetch(`${url}/v1/events${query}`, { headers, signal: closing.signal });
  const events = [];
  const parser = createParser({ onEvent: ({ data, ...rest }) => events.push({ ...rest, ...JSON.parse(data) }) });
  const sink = new WritableStream({ write: parser.feed });
  const ended = response.body.pipeThrough(new TextDecoderStream()).pipeTo(sink);
  ended.catch(() => {});
  return { events, ended, received: (count) => vi.waitUntil(() => events.length >= count && events, 20_000) };
}

describe("the event stream", () => {
  test("starts now, or after Last-Event-ID with none missed over a kill, and leaves out what was erased", async () => {
    const first = await start();
    const early = await first.local.send();
    await (await openStream(first.url, { "last-event-id": "0" })).received(1);
    const stream = await openStream(first.url);
    const seen = await first.local.send();
    const [{ id, ...event }] = await stream.received(1);
    expect(event).toEqual({ source: "mediabus", "detail-type": "Media Understood", detail: seen });

    const later = await Array.fromAsync({ length: 20 }, () => first.local.send());
    await first.local.ok("DELETE", `/v1/messages/${later.shift().messageId}`);
    await first.kill();
    const { url, local } = await start({ cwd: first.cwd });
    const detailsAfter = async (last, count) =>
      (await (await openStream(url, { "last-event-id": last })).received(count)).map(({ detail }) => detail);
    expect(await detailsAfter(id, 19)).toEqual(later);
    expect(await detailsAfter("0", 21)).toEqual([early, seen, ...later]);
    expect(await local.request("GET", "/v1/events", undefined, { "last-event-id": "x" })).toMatchObject(
      refusal(400, "badRequest"),
    );
  });

  test("has one tenant's events, tells of changes if asked, and ends with its key", async () => {
    const server = await start();
    const [{ id, key }, other] = [await server.createKey("acme"), await server.as("other")];
    const stream = await openStream(server.url, { authorization: `Bearer ${key}` }, "?changes=true");
    await other.send();
    const own = await server.as("acme");
    const { messageId } = await own.send();
    await vi.waitUntil(() => stream.events.some(({ detail }) => detail));
    expect(new Set(stream.events.map(({ event, id, detail }) => (event ? id : detail.messageId)))).toEqual(
      new Set([messageId]),
    );

    await server.revokeKey(id);
    await own.send();
    await stream.ended;
    expect(stream.events.filter(({ detail }) => detail)).toHaveLength(1);
  });

  test("feeds subscribe(), which goes on where its name had come to, and outlasts the server", async () => {
    const server = await start();
    const mediabus = await connect({ url: server.url });
    const subscription = () => mediabus.subscribe({ name: "bot", types: ["Media Understood"] });
    await server.local.send();
    await subscription().create();
    await server.local.ok("POST", "/v1/music?wait=40", { prompt: "A", model: "google" });
    const sent = [await server.local.send(), await server.local.send()];

    const seen = [];
    for await (const { detail } of subscription()) if (seen.push(detail) === 2) break;
    const again = subscription();
    for await (const { detail } of again) {
      if (seen.push(detail) === 4) again.stop();
      else {
        await server.kill();
        sent.push(await (await onPortOf(server)).local.send());
      }
    }
    expect(seen, "the one that the loop was left on comes again").toEqual([sent[0], sent[1], sent[1], sent[2]]);
    await again.remove();
  });

  test("gives each event to one of the loops of a name, though the first is slow", async () => {
    const { url, local } = await start();
    const subscription = async () => (await connect({ url })).subscribe({ name: "bot", leaseSeconds: 1 });
    const loops = [await subscription(), await subscription()];
    await loops[0].create();
    const sent = await Array.fromAsync({ length: 4 }, async () => (await local.send()).messageId);
    const seen = [];
    await Promise.all(
      loops.map(async (loop) => {
        for await (const { detail } of loop) {
          if (seen.push(detail.messageId) > 1) continue;
          await sleep(3000);
          for (const each of loops) each.stop();
        }
      }),
    );
    expect(seen.sort()).toEqual(sent.sort());
  });

  test("lets others pass an event that a body keeps throwing on, and drops it once it is erased", async () => {
    const { url, local } = await start();
    const subscription = async () => (await connect({ url })).subscribe({ name: "bot" });
    await (await subscription()).create();
    const { messageId: bad } = await local.send();
    await local.send();
    const next = async () => {
      const loop = await subscription();
      for await (const { detail } of loop) {
        if (detail.messageId === bad) return bad;
        loop.stop();
      }
      return "done";
    };
    const tries = [];
    while (tries.at(-1) !== "done" && tries.length < 6) tries.push(await next());
    expect([tries.slice(0, 2), tries.at(-1), await next()]).toEqual([[bad, bad], "done", bad]);

    await local.ok("DELETE", `/v1/messages/${bad}`);
    const loop = (await connect({ url })).subscribe({ name: "bot", signal: AbortSignal.timeout(4500) });
    expect(await Array.fromAsync(loop)).toEqual([]);
  });

  test("feeds `mediabus watch --url`", async () => {
    const { url, cwd, local } = await start();
    const watch = startCli(["watch", "--url", url, "--count", "1", "--json"], { cwd });
    await watch.shows("stderr", /Watching/);
    const detail = await local.send();
    expect((await watch.ended).json()).toEqual({ source: "mediabus", "detail-type": "Media Understood", detail });
  });
});

describe("a webhook of `serve`", () => {
  test("that hangs holds up no other, and gets what it is owed after a kill", async () => {
    const server = await start();
    let isHung = true;
    const hung = await newReceiver(server.local, { respond: () => (isHung ? { fault: "hang" } : undefined) });
    const quick = await newReceiver(server.local);
    const sent = await Array.fromAsync({ length: 20 }, () => server.local.send());
    await quick.received(20);
    expect(hung.requests).toHaveLength(8);

    await server.kill();
    isHung = false;
    await start({ cwd: server.cwd });
    const late = (await hung.received(28)).slice(8);
    expect(new Set(late.map(({ detail }) => detail.eventId))).toEqual(new Set(sent.map(({ eventId }) => eventId)));
  });

  test("is not called at a name that leads to a private address", async () => {
    const { local, log } = await start();
    const url = vendors.reading.url.replace("127.0.0.1", "localhost");
    await local.ok("POST", "/v1/webhooks", { url: `${url}/guarded` });
    await local.send();
    await vi.waitFor(() => expect(log()).toContainEqual(expect.objectContaining({ reason: "blockedUrl" })), 10_000);
    expect(vendors.reading.requests.filter(({ path }) => path === "/guarded")).toEqual([]);
  });

  test("brings the example bot its results", async () => {
    const mediabus = await connect({ url: (await start()).url });
    const chat = { postText: vi.fn(), postFile: vi.fn() };
    await using _bot = await startBot(mediabus, chat);
    await mediabus.send({ attachments: [await fixture("voice.ogg")], metadata: { chat: 7 } });
    await mediabus.music.generate({ prompt: "A waltz", model: "google" }, { sessionKey: "telegram:7" });
    await vi.waitUntil(() => chat.postText.mock.lastCall && chat.postFile.mock.lastCall, 20_000);
    expect(chat.postText.mock.calls).toMatchObject([[{ metadata: { chat: 7 } }, `You said: ${vendorText.transcript}`]]);
    expect(Buffer.from(chat.postFile.mock.lastCall[2])).toEqual(vendors.music.mp3);
  });
});

test("the log and the metrics tell of a dead vendor, and of no tenant or content", async () => {
  const server = await start({ flags: ["--metrics-port", "0"] });
  const secret = `planted-${randomUUID()}`;
  const caller = await server.as(secret);
  const good = await caller.send({ caption: secret });
  const bad = await caller.send({ sessionKey: secret, ...prompted(`${secret} always-down`) });
  const { taskId } = await caller.ok("POST", "/v1/music?wait=40", { prompt: secret, model: `google/${secret}` });

  await vi.waitUntil(() => server.log().length === 4);
  expect(server.log()).toMatchObject([
    { level: "info", message: "A message ended", messageId: good.messageId, outcome: "ok" },
    {
      level: "warn",
      message: "An attempt failed",
      messageId: bad.messageId,
      model: "openai/whisper-1",
      reason: "unavailable",
    },
    {
      level: "warn",
      message: "A message ended",
      messageId: bad.messageId,
      outcome: "failed",
      reasons: ["unavailable"],
    },
    { message: "A task ended", taskId, outcome: "succeeded" },
  ]);
  const metrics = await (await fetch(JSON.parse(server.output.stdout).metricsUrl)).text();
  for (const line of [
    'mediabus_messages_total{outcome="failed"} 1',
    'mediabus_attempts_total{kind="audio",model="openai/whisper-1",outcome="failed",reason="unavailable"} 1',
    'mediabus_wait_seconds_count{kind="audio"} 2',
    "mediabus_backlog 0",
  ]) {
    expect(metrics.split("\n")).toContain(line);
  }
  expect(metrics).toMatch(/^mediabus_disk_free_bytes [1-9]/m);
  expect(metrics + server.output.stderr).not.toContain("planted");
  expect((await callerOf(server.url).request("GET", "/metrics")).status).toBe(404);
});
