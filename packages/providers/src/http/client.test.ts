import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { vendorError } from "../../../../test/support/vendor-replies.ts";
import { startVendorServer, type VendorReply } from "../../../../test/support/vendor-server.ts";
import { jsonBody } from "./body.ts";
import { createHttp } from "./client.ts";
import type { HttpRequest } from "./request.ts";

const good = { json: { fine: true } };

/** Sends one POST to a server that gives `replies` in context, and a good one after them. */
async function exchangeWith(replies: VendorReply[], request: Partial<HttpRequest> = {}) {
  await using server = await startVendorServer(() => good);
  server.next(...replies);
  const outcome = await createHttp({ env: {}, warn: expect.unreachable })
    .send({ url: server.url, body: jsonBody({ n: 1 }), signal: AbortSignal.timeout(20_000), ...request })
    .catch((error) => error);
  return { outcome, requests: server.requests };
}

describe("reasons", () => {
  test.for([
    [{ status: 503 }, "unavailable", "HTTP 503"],
    [{ status: 502, body: "<html>Bad gateway</html>" }, "unavailable", "HTTP 502"],
    [vendorError(529, "Overloaded"), "unavailable", "HTTP 529: Overloaded"],
    [vendorError(401, "Bad key"), "auth", "HTTP 401: Bad key"],
    [vendorError(400, "Bad key", "API_KEY_INVALID"), "auth", "HTTP 400: Bad key"],
    [vendorError(429, "Slow down"), "rateLimit", "HTTP 429: Slow down"],
    [vendorError(429, "Pay up", "insufficient_quota"), "quota", "HTTP 429: Pay up"],
    [vendorError(400, "Your credit balance is too low"), "quota", "HTTP 400: Your credit balance is too low"],
    [vendorError(400, "No", "image_content_policy_violation"), "contentPolicy", "HTTP 400: No"],
    [vendorError(413, "Too big", "server_error"), "tooLarge", "HTTP 413: Too big"],
    [{ status: 402, json: { err_code: "X", err_msg: "No credit" } }, "quota", "HTTP 402: No credit"],
    [{ status: 404, body: "no such\n\u001b[31mmodel" }, "badRequest", "HTTP 404: no such [31mmodel"],
  ] as const)("%j is %s", async ([reply, reason, message]) => {
    const { outcome } = await exchangeWith([reply], { retry: "never" });
    expect(outcome).toMatchObject({ reason, message });
  });

  test("a vendor's judge can fail a 200", async () => {
    const { outcome } = await exchangeWith([], { judge: () => ({ reason: "quota", explanation: "1008" }) });
    expect(outcome).toMatchObject({ reason: "quota", message: "HTTP 200: 1008" });
  });

  test("a key that cannot be a header is named as the cause", async () => {
    const { outcome, requests } = await exchangeWith([], { headers: { "x-api-key": "two\nlines" } });
    expect(outcome).toMatchObject({ reason: "badRequest", message: expect.stringContaining("Check the key") });
    expect(requests).toEqual([]);
  });
});

describe("the one retry", () => {
  const passing: VendorReply[] = [{ status: 503 }, { status: 429 }, { fault: "reset" }, { ...good, fault: "cutOff" }];

  test.for(passing)("sends the same body again after %j", async (reply) => {
    const { outcome, requests } = await exchangeWith([reply]);
    expect(outcome.json).toEqual(good.json);
    expect(requests.map((request) => request.json())).toEqual([{ n: 1 }, { n: 1 }]);
  });

  test("is the only one", async () => {
    const { outcome, requests } = await exchangeWith([{ status: 500 }, { status: 503 }]);
    expect(outcome.message).toBe("HTTP 503");
    expect(requests).toHaveLength(2);
  });

  test.for([vendorError(400, "no"), vendorError(401, "no"), vendorError(429, "no", "insufficient_quota")])(
    "is not spent on %j",
    async (reply) => expect((await exchangeWith([reply])).requests).toHaveLength(1),
  );

  test.for<VendorReply>([
    { headers: { "retry-after": "60" } },
    { headers: { "retry-after-ms": "60000", "retry-after": "0" } },
    { headers: { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() } },
    { json: { error: { details: [{ retryDelay: "60.5s" }] } } },
  ])("is given up when the vendor asks for a long wait with %j", async (reply) => {
    const { outcome, requests } = await exchangeWith([{ status: 429, ...reply }]);
    expect(outcome.reason).toBe("rateLimit");
    expect(requests).toHaveLength(1);
  });

  test("waits as asked, and keeps the vendor's reason if the deadline comes first", async () => {
    const slowDown = { status: 429, headers: { "retry-after": "14" } };
    const { outcome, requests } = await exchangeWith([slowDown], { signal: AbortSignal.timeout(1500) });
    expect(outcome.reason).toBe("rateLimit");
    expect(requests).toHaveLength(1);
  });

  test.for([
    [{ status: 429 }, 2],
    [{ status: 503 }, 2],
    [{ status: 504 }, 1],
    [{ fault: "reset" }, 1],
    [{ ...good, fault: "cutOff" }, 1],
  ] as const)("of a paid request after %j makes %i sends", async ([reply, sends]) => {
    expect((await exchangeWith([reply], { retry: "unaccepted" })).requests).toHaveLength(sends);
  });
});

describe("limits", () => {
  test("the deadline ends a wait for a reply", async () => {
    const { outcome } = await exchangeWith([{ fault: "hang" }], { signal: AbortSignal.timeout(200) });
    expect(outcome.reason).toBe("timeout");
  });

  test("an endless reply is refused", async () => {
    const { outcome, requests } = await exchangeWith([{ fault: "endless" }]);
    expect(outcome.reason).toBe("tooLarge");
    expect(requests).toHaveLength(1);
  });
});

describe("secrets", () => {
  const headers = { Authorization: "Bearer planted-key\n", "X-Gateway": 'planted/"token' };

  test("a POST does not follow a redirect", async () => {
    await using elsewhere = await startVendorServer();
    const { outcome } = await exchangeWith([{ status: 307, headers: { location: elsewhere.url } }], { headers });
    expect(outcome).toMatchObject({ reason: "badRequest", message: expect.stringContaining("Set baseUrl") });
    expect(elsewhere.requests).toEqual([]);
  });

  test("a GET follows one without its headers", async () => {
    await using elsewhere = await startVendorServer(() => good);
    const redirect = { status: 302, headers: { location: elsewhere.url } };
    const { outcome, requests } = await exchangeWith([redirect], { headers, body: undefined });
    expect(outcome.json).toEqual(good.json);
    expect(requests[0]?.headers.authorization).toBe("Bearer planted-key");
    expect(JSON.stringify(elsewhere.requests[0]?.headers)).not.toContain("planted");
  });

  test.for([
    vendorError(401, 'planted-key and planted/"token'),
    vendorError(401, "Incorrect API key provided: planted********-key."),
    { status: 401, json: { seen: headers } },
    { status: 401, body: `${"x".repeat(292)} planted-key` },
  ])("none comes back in the error for %j", async (reply) => {
    const { outcome } = await exchangeWith([reply], { headers });
    expect(outcome.reason).toBe("auth");
    expect(inspect(outcome)).not.toContain("planted");
  });
});

describe("proxy variables", () => {
  async function routeUnder(variables: (proxyUrl: string) => NodeJS.ProcessEnv) {
    await using proxy = await startVendorServer(() => ({ json: "proxy" }));
    await using vendor = await startVendorServer(() => ({ json: "direct" }));
    const warnings: string[] = [];
    const http = createHttp({ env: variables(proxy.url), warn: (message) => warnings.push(message) });
    const reply = await http.send({ url: vendor.url, signal: AbortSignal.timeout(20_000) });
    return { route: reply.json, warnings };
  }

  test.for(["HTTP_PROXY", "http_proxy", "ALL_PROXY"])("%s is used", async (name) => {
    expect(await routeUnder((url) => ({ [name]: url }))).toEqual({ route: "proxy", warnings: [] });
  });

  test("HTTPS_PROXY is asked for a tunnel", async () => {
    const tunnels: unknown[] = [];
    await using proxy = createServer().on("connect", (request, socket) => {
      tunnels.push(request.url);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const http = createHttp({ env: { HTTPS_PROXY: `http://${host}` }, warn: expect.unreachable });

    const sending = http.send({ url: `https://${host}`, retry: "never", signal: AbortSignal.timeout(20_000) });
    await expect(sending).rejects.toMatchObject({ reason: "unavailable", message: expect.stringContaining("403") });
    expect(tunnels).toEqual([host]);
  });

  test("NO_PROXY makes an exception", async () => {
    expect((await routeUnder((url) => ({ HTTP_PROXY: url, NO_PROXY: "127.0.0.1" }))).route).toBe("direct");
  });

  test.for(["user:planted@localhost:3128", "localhost:3128", "http://"])("%s warns and goes direct", async (value) => {
    const { route, warnings } = await routeUnder(() => ({ HTTP_PROXY: value }));
    expect(route).toBe("direct");
    expect(warnings).toEqual(["HTTP_PROXY is ignored: it is not a URL such as http://proxy.example:3128."]);
  });
});
