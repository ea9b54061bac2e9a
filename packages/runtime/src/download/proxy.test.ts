import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { Failure, orFailure } from "@mediabus/core/failure";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { download } from "./download.ts";

// No name is really looked up, and the proxy answers every request itself.
vi.mock("node:dns", () => ({
  lookup(hostname, _options, done) {
    const address = { "files.example": "93.184.216.34", "inner.example": "127.0.0.1" }[hostname];
    if (address) done(null, [{ address, family: 4 }]);
    else if (hostname !== "slow.example") done(Object.assign(new Error("unknown"), { code: "ENOTFOUND" }));
  },
}));

async function startProxy(redirectTo) {
  const asked = [];
  const server = createServer((request, response) => {
    const isFirst = asked.push(request.url) === 1;
    if (redirectTo && isFirst) response.writeHead(302, { location: redirectTo });
    response.end("the file");
  }).on("connect", (request, socket) => {
    asked.push(request.url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { asked, port, url: `http://127.0.0.1:${port}` };
}

async function get(url, env, options) {
  const usual = { maxBytes: 1000, timeoutSeconds: 30, allowHosts: [], directory: scratchFolder() };
  const result = await orFailure(download(url, { ...usual, env, ...options }));
  return result instanceof Failure ? result : await readFile(result.path, "utf8");
}

test.for([
  ["HTTP_PROXY", "files.example"],
  ["all_proxy", "only-the-proxy-knows.example"],
])("%s fetches from %s, though the proxy itself is private", async ([variable, host]) => {
  const proxy = await startProxy();
  expect(await get(`http://${host}/a.ogg`, { [variable]: proxy.url })).toBe("the file");
  expect(proxy.asked).toEqual([`http://${host}/a.ogg`]);
});

test("https asks the proxy for a tunnel, and a refusal is a reason", async () => {
  const proxy = await startProxy();
  const failure = await get("https://files.example/a.ogg", { HTTPS_PROXY: proxy.url });
  expect(failure).toMatchObject({ reason: "unavailable", message: expect.stringContaining("proxy") });
  expect(proxy.asked).toEqual(["files.example:443"]);
});

test.for(["127.0.0.1", "[::1]", "inner.example", "nas", "db.internal."])(
  "the proxy is not asked for %s, in a URL or a redirect, unless it is allowed",
  async (host) => {
    const inner = `http://${host}/a.ogg`;
    const proxy = await startProxy(inner);
    const env = { HTTP_PROXY: proxy.url };
    expect(await get(inner, env)).toMatchObject({ reason: "blockedUrl" });
    expect(await get("http://files.example/", env)).toMatchObject({ reason: "blockedUrl" });
    expect(proxy.asked).toEqual(["http://files.example/"]);
    expect(await get(inner, env, { allowHosts: [host] })).toBe("the file");
  },
);

test("NO_PROXY goes direct, and allows nothing", async () => {
  const [proxy, origin] = [await startProxy(), await startProxy()];
  const env = { HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1,inner.example" };
  expect(await get(`http://inner.example:${origin.port}/`, env)).toMatchObject({ reason: "blockedUrl" });
  expect(await get(`${origin.url}/a.ogg`, env, { allowHosts: ["127.0.0.1"] })).toBe("the file");
  expect([proxy.asked, origin.asked]).toEqual([[], ["/a.ogg"]]);
});

test("a lookup that hangs is a timeout", async () => {
  const env = { HTTP_PROXY: (await startProxy()).url };
  expect(await get("http://slow.example/", env, { timeoutSeconds: 0.1 })).toMatchObject({ reason: "timeout" });
});
