import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { Failure, orFailure } from "@mediabus/core/failure";
import { expect, onTestFinished, test } from "vitest";
import { scratchWorkspace } from "../../../../test/support/fixtures.ts";
import { download } from "./download.ts";

/** A loopback server that gives these answers in turn, and then the last one again. */
async function serve(...answers) {
  const requests = [];
  const server = createServer((request, response) => {
    (answers[requests.push(request) - 1] ?? answers.at(-1))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { requests, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}/a.ogg` };
}

const answer =
  (status, headers = {}, body = "") =>
  (response) =>
    response.writeHead(status, headers).end(body);
const ok = answer(200, {}, "the file");
const redirect = (location) => answer(302, { location });
const hangUp = (response) => response.writeHead(200, { "content-length": 99 }).write("half", () => response.destroy());

/** The file's text, or the failure, which must leave no file behind. */
async function get(url, options = {}) {
  await using workspace = await scratchWorkspace();
  const usual = { maxBytes: 100_000, timeoutSeconds: 30, allowHosts: ["127.0.0.1"], directory: workspace.directory };
  const result = await orFailure(download(url, { ...usual, env: {}, ...options }));
  if (!(result instanceof Failure)) return await readFile(result.path, "utf8");
  expect(await readdir(workspace.directory)).toEqual([]);
  return result;
}

test("follows redirects, and decompresses", async () => {
  const server = await serve(redirect("/b?c=d"), answer(200, { "content-encoding": "gzip" }, gzipSync("the file")));
  expect(await get(server.url)).toBe("the file");
  expect(server.requests.map(({ url }) => url)).toEqual(["/a.ogg", "/b?c=d"]);
});

test.for(["127.0.0.1", "2130706433", "localhost"])("never connects to %s unless it is allowed", async (host) => {
  const server = await serve(ok);
  const url = `http://${host}:${server.port}/`;
  expect(await get(url, { allowHosts: [] })).toMatchObject({ reason: "blockedUrl" });
  expect(server.requests).toEqual([]);
  expect(await get(url, { allowHosts: [host] })).toBe("the file");
});

test.for(["127.0.0.1", "localhost"])("an allowed host cannot redirect to another at %s", async (host) => {
  const inner = await serve(ok);
  const outer = await serve(redirect(`http://${host}:${inner.port}/`));
  expect(await get(outer.url, { allowHosts: [outer.host] })).toMatchObject({ reason: "blockedUrl" });
  expect(inner.requests).toEqual([]);
});

test("gives up on a loop of redirects", async () => {
  const server = await serve(redirect("/a.ogg"));
  expect(await get(server.url)).toMatchObject({ reason: "unavailable" });
  expect(server.requests).toHaveLength(6);
});

test("sends a URL's credentials to its own origin and to no other", async () => {
  const other = await serve(ok);
  const own = await serve(redirect("/moved"), redirect(other.url));
  expect(await get(`http://ann:p%40ss@${own.host}/`)).toBe("the file");
  const sent = [...own.requests, ...other.requests].map(({ headers }) => headers.authorization);
  expect(sent).toEqual([`Basic ${btoa("ann:p@ss")}`, `Basic ${btoa("ann:p@ss")}`, undefined]);
});

test.for([
  ["404", answer(404), "notFound", 1],
  ["403", answer(403), "auth", 1],
  ["400", answer(400), "unavailable", 1],
  ["503", answer(503), "unavailable", 3],
  ["a wait longer than the time left", answer(429, { "retry-after": "3600" }), "unavailable", 1],
  ["a dropped connection", hangUp, "unavailable", 3],
])("reports %s without the URL's secrets", async ([, reply, reason, requests]) => {
  const server = await serve(reply);
  const failure = await get(`http://ann:secret@${server.host}/file/bot1:secret/a.ogg?token=secret`);
  expect(failure).toMatchObject({ reason, message: expect.stringContaining(`http://${server.host}/file/a.ogg `) });
  expect(failure.message).not.toContain("secret");
  expect(server.requests).toHaveLength(requests);
});

test("starts afresh after passing faults", async () => {
  expect(await get((await serve(answer(503), hangUp, ok)).url)).toBe("the file");
});

function* endless() {
  while (true) yield Buffer.alloc(10_000);
}

test.for([
  ["a stated length", (response) => response.writeHead(200, { "content-length": 1e12 }).flushHeaders()],
  ["an endless body", (response) => Readable.from(endless()).pipe(response)],
  ["a body that inflates", answer(200, { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(2e7)))],
])("refuses %s over the limit", async ([, reply]) => {
  expect(await get((await serve(reply)).url)).toMatchObject({ reason: "tooLarge" });
});

test.for([
  ["never answers", () => {}],
  ["stalls in the body", (response) => response.write("a")],
])("gives up on a server that %s", async ([, reply]) => {
  expect(await get((await serve(reply)).url, { timeoutSeconds: 0.3 })).toMatchObject({ reason: "timeout" });
});

test("the caller's abort is no verdict on the URL", async () => {
  const controller = new AbortController();
  const server = await serve(() => controller.abort(new Error("lease lost")));
  await expect(get(server.url, { signal: controller.signal })).rejects.toThrow("lease lost");
});

test("refuses what is no URL", async () => {
  expect(await get("example.com/a.ogg")).toMatchObject({ reason: "blockedUrl" });
});
