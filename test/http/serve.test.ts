import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { globSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, describe, expect, test, vi } from "vitest";
import { cliJson, runCli } from "../support/cli.ts";
import { fixture, generate, voice } from "../support/fixtures.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { startServe } from "../support/serve.ts";
import { vendorText } from "../support/vendor-replies.ts";
import { callerOf, fileAt, refusal } from "./caller.ts";
import { describeRoutes } from "./suite.ts";
import { prompted, startVendors } from "./vendors.ts";

const vendors = await startVendors();
const start = (cwd: string, ...flags: string[]) =>
  startServe({ cwd, flags, config: vendors.config, env: vendors.keys });
const [keyedFolder, openFolder] = [1, 2].map(() => mkdtempSync(join(tmpdir(), "mediabus-test-")));
const limits = ["--max-bytes", "100000", "--max-backlog", "2"];
const [keyed, open] = await Promise.all([
  start(keyedFolder, "--require-key"),
  start(openFolder, ...limits, "--origin", "https://app.example"),
]);
const local = callerOf(open.url);
afterAll(async () => {
  await Promise.all([keyed.stop(), open.stop(), vendors.stop()]);
  for (const folder of [keyedFolder, openFolder]) rmSync(folder, { recursive: true });
});

const { keys } = await describeRoutes(keyed, vendors);

const storedIn = (folder: string) =>
  Buffer.concat(globSync(join(folder, "**/*.{db,db-wal,bin}")).map((path) => readFileSync(path)));
const filesOf = ({ data }) => readdirSync(join(data, "files"));

/** A request whose headers are sent, and whose body is left to the test. */
function begin(path: string, headers: object, method = "POST") {
  const sending = request(open.url + path, { method, headers: { ...headers } }).on("error", () => {});
  sending.flushHeaders();
  const answer = once(sending, "response").then(async ([response]) => ({
    status: response.statusCode,
    headers: response.headers,
    body: await json(response),
  }));
  answer.catch(() => {});
  return { sending, answer, [Symbol.dispose]: () => sending.destroy() };
}
const form = { "content-type": "multipart/form-data; boundary=b" };
const filePart = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n';

test("keys and users' words are in no log, and keys are stored only as hashes", () => {
  const stored = storedIn(keyed.data);
  for (const secret of [...keys.map((key) => key.slice(-64)), ...Object.values(vendors.keys)]) {
    expect(keyed.output.stderr + keyed.output.stdout).not.toContain(secret);
    expect(stored.includes(secret)).toBe(false);
  }
  expect(stored.includes(vendorText.transcript)).toBe(true);
  expect(keyed.output.stderr).not.toMatch(/ended in an error|whsec_|planted|tenant /);
  expect(keyed.output.stderr).not.toContain(vendorText.transcript);
  expect(statSync(keyed.data).mode & 0o077).toBe(0);
});

describe("on loopback, with no key", () => {
  test("a caller is the tenant `local`, whatever key its SDK insists on, until the first key is made", async () => {
    const cwd = scratchFolder();
    await using server = await start(cwd);
    async function tenantWith(key?: string) {
      const { status, body } = await callerOf(server.url, key).request("GET", "/v1/service");
      return body.tenant ?? status;
    }
    expect(await Promise.all([undefined, "sk-unused", "dumb_key", "mb_0", '"mb_0"'].map(tenantWith))).toEqual([
      "local",
      "local",
      "local",
      401,
      401,
    ]);
    const { id, key } = await server.createKey("acme");
    expect(await Promise.all([undefined, "sk-unused", key].map(tenantWith))).toEqual([401, 401, "acme"]);
    expect(await callerOf(server.url, `"${key}"`).request("GET", "/v1/service")).toMatchObject(
      refusal(401, "auth", /quotes/),
    );
    await server.revokeKey(key);
    expect(await Promise.all([undefined, key].map(tenantWith))).toEqual([401, 401]);
    expect(await cliJson(["keys", "list"], { cwd })).toEqual({
      keys: [{ id, tenant: "acme", createdAt: expect.any(String), revokedAt: expect.any(String) }],
    });
  });

  test.each([
    [{ host: "example.com" }, 403],
    [{ host: "localhost.example.com" }, 403],
    [{ origin: "https://example.com" }, 403],
    [{ origin: "null" }, 403],
    [{ origin: "http://127.0.0.1" }, 403],
    [{ "x-forwarded-for": "192.0.2.1" }, 403],
    [{ origin: open.url }, 200],
    [{ host: "localhost:8780" }, 200],
  ])("the headers %o give %i", async (headers, status) => {
    using call = begin("/v1/messages", headers, "GET");
    expect((await call.answer).status).toBe(status);
  });

  test("an origin that is allowed may read answers and our headers", async () => {
    const { headers } = await local.request("GET", "/v1/models", undefined, { origin: "https://app.example" });
    expect(headers.get("access-control-allow-origin")).toBe("https://app.example");
    expect(headers.get("access-control-expose-headers")).toContain("mediabus-partial");
  });
});

describe("limits", () => {
  test("a request that says it is too large gets 413 before its body is sent", async () => {
    using call = begin("/v1/audio/transcriptions", { ...form, "content-length": 100_001 });
    expect(await call.answer).toMatchObject(refusal(413, "tooLarge", /100000 bytes/));
    expect(await local.request("POST", "/v1/uploads", { bytes: 100_001 })).toMatchObject(refusal(413, "tooLarge"));
  });

  test("one that turns out too large, or breaks off, leaves no file", async () => {
    const before = filesOf(open);
    using large = begin("/v1/messages", form);
    large.sending.write(filePart + "a".repeat(100_001));
    expect(await large.answer).toMatchObject(refusal(413, "tooLarge"));

    using cut = begin("/v1/messages", form);
    cut.sending.write(filePart + "a".repeat(1000));
    await vi.waitUntil(() => filesOf(open).length > before.length, 10_000);
    cut.sending.destroy();
    await vi.waitFor(() => expect(filesOf(open)).toEqual(before), 10_000);
    expect(open.output.stderr).not.toContain("warn");
  });

  test("a full backlog gives 429 before the body is sent, until there is room", async () => {
    const hang = () => local.send(prompted("always-hung"), { wait: 0 });
    const waiting = [await hang(), await hang()];
    using call = begin("/v1/audio/transcriptions", { ...form, "content-length": 5000 });
    expect(await call.answer).toMatchObject({ ...refusal(429, "rateLimit"), headers: { "retry-after": "10" } });
    expect(await local.request("POST", "/v1/music", { prompt: "A" })).toMatchObject(refusal(429, "rateLimit"));

    for (const { messageId } of waiting) await local.ok("DELETE", `/v1/messages/${messageId}`);
    expect((await local.transcribe()).status).toBe(200);
  });
});

describe("a link", () => {
  test("gives a range of one file, as a download that cannot run", async () => {
    const page = "<!doctype html><script>alert(1)</script>";
    const { messageId } = await local.send({
      file: [await fileAt(await fixture("voice.ogg")), new File([page], "ü'.html")],
    });
    const { url } = (await local.ok("GET", `/v1/messages/${messageId}`)).files[1];
    const response = await fetch(url, { headers: { range: "bytes=2-8" } });
    expect([response.status, await response.text()]).toEqual([206, "doctype"]);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "content-security-policy": "sandbox",
      "content-disposition": "attachment; filename*=UTF-8''%C3%BC%27.html",
      "x-content-type-options": "nosniff",
    });
    expect((await fetch(url, { method: "PUT", body: page })).status).toBe(403);
    expect((await fetch(url.replace(open.url, keyed.url))).status).toBe(403);
  });

  test("for an upload takes one file of the size that was named, once", async () => {
    const { url } = await local.ok("POST", "/v1/uploads", { bytes: 3 });
    const put = async (body: string) => (await fetch(url, { method: "PUT", body })).status;
    expect(await Array.fromAsync(["four", "one", "one", "two"], put)).toEqual([400, 200, 412, 412]);
    expect((await fetch(url)).status).toBe(403);
  });

  test("for a whole message does not let the browser change its fields", async () => {
    const { url, headers } = await local.ok("POST", "/v1/uploads", { bytes: 3, message: { sessionKey: "web:7" } });
    for (const changed of [{}, { ...headers, "x-amz-meta-mediabus-tenant": "acme" }]) {
      expect((await fetch(url, { method: "PUT", headers: changed, body: "one" })).status).toBe(403);
    }
  });
});

test("nothing of an erased message is left in the folder", async () => {
  const word = randomUUID();
  const file = new File([readFileSync(await fixture("voice.wav")), word], `${word}.wav`);
  await local.send({ file, caption: word, sessionKey: word, ...prompted(word) });
  expect(storedIn(open.data).includes(word)).toBe(true);
  await local.ok("POST", "/v1/erase", { sessionKey: word });
  expect(storedIn(open.data).includes(word)).toBe(false);
});

test("a second server is refused the folder and the port of the first", async () => {
  const sameFolder = await runCli(["serve", "--port", "0"], { cwd: openFolder });
  expect(sameFolder).toMatchObject({ code: 1, stderr: expect.stringMatching(/Another server is using/) });
  const samePort = await runCli(["serve", "--port", new URL(open.url).port], { cwd: scratchFolder() });
  expect(samePort).toMatchObject({ code: 1, stderr: expect.stringMatching(/it is in use/) });
});

describe("after kill -9 and a restart", () => {
  test("every accepted message and task ends, links still work, and half an upload is gone", async () => {
    const cwd = scratchFolder();
    const word = randomUUID();
    await using first = await start(cwd);
    const before = callerOf(first.url);
    const done = await before.send();
    const link = (await before.ok("GET", `/v1/messages/${done.messageId}`)).files[0].url;
    vendors.hung.add(word);
    const prompt = `${word} comfy:running`;
    const { taskId } = await before.ok("POST", "/v1/music", { prompt, model: "comfy" });
    // More than run at once, so some are with the vendor and some still wait.
    const accepted = await Array.fromAsync({ length: 12 }, (_, index) =>
      before.send(prompted(`${word} ${index}`), { wait: 0 }),
    );
    const half = request(`${first.url}/v1/messages`, { method: "POST", headers: form }).on("error", () => {});
    half.write(filePart + "a".repeat(1000));
    await vi.waitUntil(() => vendors.callsWith(word).length === 8 && vendors.music.jobOf(prompt), 30_000);
    await vi.waitUntil(() => filesOf(first).length === 14, 10_000);
    await first.kill();

    vendors.hung.delete(word);
    vendors.music.jobs.set(vendors.music.jobOf(prompt), "success");
    await using second = await start(cwd);
    const after = callerOf(second.url);
    for (const { messageId } of accepted) {
      expect((await after.ok("GET", `/v1/messages/${messageId}?wait=40`)).result.transcript).toBe(
        vendorText.transcript,
      );
    }
    expect(await after.ok("GET", `/v1/music/${taskId}?wait=40`)).toMatchObject({ state: "succeeded" });
    expect(vendors.music.payees(prompt)).toEqual(["comfy"]);
    expect((await after.ok("GET", `/v1/messages/${done.messageId}`)).result).toEqual(done);
    expect((await fetch(link.replace(first.url, second.url))).status).toBe(200);
    expect(filesOf(second), "13 notes and a track").toHaveLength(14);
    await vi.waitFor(async () => expect(await after.ok("GET", "/v1/usage")).toMatchObject({ messages: 13 }));
  });
});

test("OpenAI's route takes OpenAI's 25 MB, unless maxBytes is set lower", async () => {
  const studio = ["-ar", "192000", "-ac", "8", "-c:a", "pcm_s32le"];
  const file = await fileAt(await generate("studio.wav", [...voice(4), ...studio]));
  expect(file.size).toBeGreaterThan(24_000_000);
  const caller = callerOf(keyed.url, (await keyed.createKey("large")).key);
  expect((await caller.transcribe({ file })).body).toMatchObject({ text: vendorText.transcript });
  expect((await caller.send({ file })).attachments).toMatchObject([{ reason: "maxBytes" }]);

  const config = structuredClone(vendors.config);
  config.tools.media.audio.maxBytes = 1_000_000;
  await using capped = await startServe({ cwd: scratchFolder(), config, env: vendors.keys });
  expect(await callerOf(capped.url).transcribe({ file })).toMatchObject(refusal(413, "maxBytes"));
});
