import { randomBytes, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { cliJson, runCli } from "../support/cli.ts";
import { fixture } from "../support/fixtures.ts";
import { program } from "../support/vendor-programs.ts";
import { callerOf, fileAt, formOf, refusal } from "./caller.ts";
import { serversOnVendors } from "./running.ts";
import { prompted } from "./vendors.ts";

const { vendors, start } = await serversOnVendors();
const note = await fileAt(await fixture("voice.ogg"));
const filePart = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n';

function beginForm(url: string, content: string, key?: string) {
  const headers = { "content-type": "multipart/form-data; boundary=b", ...(key && { authorization: `Bearer ${key}` }) };
  const sending = request(`${url}/v1/messages`, { method: "POST", headers }).on("error", () => {});
  onTestFinished(() => void sending.destroy());
  sending.write(content);
}

describe("the backlog", () => {
  const send = (caller, headers = {}) =>
    caller.request("POST", "/v1/messages", formOf({ file: note, ...prompted("always-hung") }), headers);

  test("that one tenant has filled, with messages or with stalled uploads, has room for another", async () => {
    const server = await start({ flags: ["--max-backlog", "3"] });
    const [flooder, staller, quiet] = [await server.as("a"), await server.createKey("b"), await server.as("c")];
    for (let count = 0; count < 3; count++) beginForm(server.url, filePart + "a".repeat(500), staller.key);
    await vi.waitUntil(() => server.files().length === 3);
    expect(await send(callerOf(server.url, staller.key))).toMatchObject(refusal(429, "rateLimit"));
    expect([(await send(flooder)).status, (await send(flooder)).status]).toEqual([202, 429]);
    expect((await quiet.transcribe()).status).toBe(200);
  });

  test("that is full still answers a repeat, and keeps nothing of what it refuses", async () => {
    const { local, files } = await start({ config: { tenants: { local: { maxBacklog: 2 } } } });
    const music = (key) =>
      local.request("POST", "/v1/music", { prompt: "comfy:pending", model: "comfy" }, { "idempotency-key": key });
    const first = [await send(local, { "idempotency-key": "a" }), await music("a")];
    const again = [await send(local, { "idempotency-key": "a" }), await music("a")];
    const idsOf = (answers) => answers.map(({ body }) => body.messageId ?? body.taskId);
    expect([again.map(({ status }) => status), idsOf(again)]).toEqual([[202, 202], idsOf(first)]);
    for (const answer of [await send(local, { "idempotency-key": "b" }), await music("b")]) {
      expect(answer).toMatchObject(refusal(429, "rateLimit"));
    }
    expect(files()).toHaveLength(1);
  });
});

test("maxStoredBytes bounds uploads, forms and fetched files, usage shows them, and erasing frees them", async () => {
  const server = await start({ config: { tenants: { "*": { maxStoredBytes: 100_000 } } } });
  const [own, other] = [await server.as("a"), await server.as("b")];
  const filler = new File([randomBytes(99_000)], "filler");
  const { url } = await own.ok("POST", "/v1/uploads", { bytes: filler.size });
  await own.upload(filler);
  expect(await own.ok("GET", "/v1/usage")).toMatchObject({ storedBytes: filler.size });

  const full = refusal(429, "quota", /at most 100000 bytes/);
  expect(await own.request("POST", "/v1/uploads", { bytes: 2000 })).toMatchObject(full);
  expect((await fetch(url, { method: "PUT", body: filler })).status).toBe(429);
  expect(await own.request("POST", "/v1/messages", formOf({ file: filler }))).toMatchObject(full);
  const fetched = await own.ok("POST", "/v1/messages?wait=40", { MediaUrls: [`${vendors.reading.url}/note.ogg`] });
  expect(fetched.attachments).toMatchObject([{ outcome: "failed", reason: "quota" }]);
  await other.send();

  while (!(await own.ok("POST", "/v1/erase", { tenant: "a" })).done);
  expect(await own.ok("GET", "/v1/usage")).toMatchObject({ storedBytes: 0 });
});

test("a quiet tenant's note is next, however many jobs another has waiting", async () => {
  const command = program("slow", "sleep 0.5; echo Read.");
  const media = { reuse: false, audio: { localFallback: false, models: [{ command, args: ["{{MediaPath}}"] }] } };
  const server = await start({ config: { tools: { media } } });
  const [busy, quiet] = [await server.as("a"), await server.as("b")];
  await busy.send();
  await Promise.all(Array.from({ length: 8 }, () => busy.send({}, { wait: 0 })));
  const doneByBusy = async () =>
    (await busy.ok("GET", "/v1/messages")).messages.filter(({ statusLine }) => statusLine).length;
  await vi.waitUntil(async () => (await doneByBusy()) === 2, { timeout: 20_000, interval: 10 });
  await quiet.send();
  expect(await doneByBusy(), "only the one that was being read").toBe(3);
});

describe("erasing", () => {
  test("takes the second upload of a repeated idempotency key, at once", async () => {
    const { local, files } = await start();
    const headers = { "idempotency-key": "a" };
    const send = async () => local.ok("POST", "/v1/messages", { MediaPaths: [await local.upload(note)] }, headers);
    const [{ messageId }] = [await send(), await send()];
    await local.ok("DELETE", `/v1/messages/${messageId}`);
    expect(files()).toEqual([]);
  });

  test("need not look for the first file of a form that a crash cut off", async () => {
    const first = await start();
    beginForm(first.url, `${filePart}whole\r\n${filePart}${"a".repeat(500)}`);
    await vi.waitUntil(async () => (await first.local.ok("GET", "/v1/usage")).storedBytes > 0);
    await first.kill();
    expect((await start({ cwd: first.cwd })).files()).toEqual([]);
  });

  test("ends a tenant's upload links, and opens no used one again", async () => {
    const { local, files } = await start();
    const newLink = () => local.ok("POST", "/v1/uploads", { bytes: note.size });
    const [used, unused] = [await newLink(), await newLink()];
    const put = async ({ url }) => (await fetch(url, { method: "PUT", body: note })).status;
    await put(used);
    const { messageId } = await local.ok("POST", "/v1/messages?wait=40", { MediaPaths: [used.uri] });
    await local.ok("DELETE", `/v1/messages/${messageId}`);
    expect(await put(used)).toBe(412);
    await local.ok("POST", "/v1/erase", { tenant: "local" });
    expect([await put(unused), files()]).toEqual([403, []]);
  });

  test("a running message frees its tenant's slot", { timeout: 20_000 }, async () => {
    const { local } = await start({ config: { tenants: { "*": { maxConcurrent: 1 } } } });
    const word = randomUUID();
    const { messageId } = await local.send(prompted(`${word} always-hung`), { wait: 0 });
    await vi.waitUntil(() => vendors.callsWith(word).length === 1, 10_000);
    await local.ok("DELETE", `/v1/messages/${messageId}`);
    expect((await local.transcribe()).status).toBe(200);
  });

  test("a running message stops what reads it", async () => {
    const command = program("endless", 'echo $$ > "$0.pid"; exec sleep 50');
    const audio = { localFallback: false, models: [{ command, args: ["{{MediaPath}}"] }] };
    const { local, log } = await start({ config: { tools: { media: { audio } } } });
    const { messageId } = await local.send({}, { wait: 0 });
    const pid = await vi.waitFor(() => Number(readFileSync(`${command}.pid`, "utf8")) || expect.fail(), 10_000);
    await local.ok("DELETE", `/v1/messages/${messageId}`);
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 5000);
    expect(log()).toEqual([]);
  });
});

test("a key works to the end of its last day", async () => {
  const { url, cwd } = await start();
  const today = new Date(Date.now() + 60_000).toISOString().slice(0, 10);
  const create = ["keys", "create", "--tenant", "a", "--scope", "send,read", "--scope", "erase", "--expires"];
  const { key, ...listed } = await cliJson([...create, today], { cwd });
  expect(listed).toMatchObject({ scopes: ["send", "read", "erase"], expires: today });
  expect((await callerOf(url, key).request("GET", "/v1/service")).status).toBe(200);
  expect(await runCli([...create, "2020-01-01"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/has passed/),
  });

  using database = new DatabaseSync(`${cwd}/.mediabus/keys.db`);
  database.exec("UPDATE keys SET row = json_set(row, '$.expires', date('now', '-1 day'))");
  expect(await callerOf(url, key).request("GET", "/v1/service")).toMatchObject(refusal(401, "auth", /last day/));
});

test("links are right behind a proxy with another name and a folder", async () => {
  const caller = await (await start()).as("a");
  const headers = {
    "x-forwarded-proto": "https",
    "x-forwarded-host": "bots.example, inner",
    "x-forwarded-prefix": "/media",
  };
  const { url } = await caller.ok("POST", "/v1/uploads", { bytes: 1 }, headers);
  expect(url).toMatch(/^https:\/\/bots\.example\/media\/files\/[\w.-]+$/);
});
