// The real `http` bundle, behind the local stack's stand-in for a function URL. Stopping checks its calls against its role.
import { randomBytes, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { afterAll, describe, expect, test } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { attached, loadPlugin } from "../support/openclaw-plugin.ts";
import { startTestStack } from "../support/stack.ts";
import { vendorText } from "../support/vendor-replies.ts";
import { callerOf, formOf, refusal } from "./caller.ts";
import { describeRoutes } from "./suite.ts";
import { prompted, startVendors } from "./vendors.ts";

const vendors = await startVendors();
const stack = await startTestStack({
  config: vendors.config,
  keys: vendors.keys,
  waitScale: 0.05,
  functionEnv: { http: { MEDIABUS_HTTP_ORIGINS: "https://app.example" } },
});
afterAll(() => Promise.all([stack.stop(), vendors.stop()]));

const url = stack.httpUrl;
const operate = async (operation, args) => (await stack.invoke("api", { operation, arguments: args })).details;
const createKey = (tenant, order?) => operate("create_key", { tenant, ...order });
const { keys } = await describeRoutes({ url, createKey, revokeKey: (id) => operate("revoke_key", { id }) }, vendors);

const { key } = await createKey("acme");
const caller = callerOf(url, key);
const note = await readFile(await fixture("voice.ogg"));
const padded = (bytes: number) => new File([note, Buffer.alloc(bytes - note.length)], "note.oga");

describe("a request", () => {
  test("of nearly the stated size gets through, and a larger one is refused with advice", async () => {
    const { maxRequestBytes } = await caller.ok("GET", "/v1/service");
    const send = (bytes) => caller.request("POST", "/v1/messages", formOf({ file: padded(bytes) }));
    expect((await send(maxRequestBytes - 500)).status).toBe(202);
    expect(await send(maxRequestBytes)).toMatchObject(refusal(413, "tooLarge", /POST \/v1\/uploads/));
    expect((await send(7_000_000)).status).toBe(413);
  });

  test("can name an upload that is too large for one", async () => {
    const result = await caller.ok("POST", "/v1/messages?wait=40", { MediaPaths: [await caller.upload(padded(7e6))] });
    expect(result.attachments).toMatchObject([{ bytes: 7e6, text: vendorText.transcript }]);
  });
});

test("an upload's link is signed for its length and for one use, and the page may use it", async () => {
  const link = new URL((await caller.ok("POST", "/v1/uploads", { bytes: 1 })).url);
  expect(link.searchParams.get("X-Amz-SignedHeaders")).toBe("content-length;host;if-none-match");
  const policy = (await callerOf(url).request("GET", "/")).headers.get("content-security-policy");
  expect(policy).toContain(`connect-src 'self' ${link.origin};`);
  for (const path of ["/page.js", "/page.css", "/icon.svg"]) expect((await fetch(url + path)).status).toBe(200);
});

test("a configured origin may read an answer", async () => {
  const { headers } = await caller.request("OPTIONS", "/v1/service", undefined, { origin: "https://app.example" });
  expect(headers.get("access-control-allow-origin")).toBe("https://app.example");
});

test("an answer that is too long for Lambda is compressed, or else refused with a link, and never cut", async () => {
  const result = await caller.send(prompted(randomUUID()));
  const { resultUri } = await operate("get_message", { messageId: result.messageId });
  const [, , Bucket, ...path] = resultUri.split("/");
  const lengthen = (body) =>
    stack.s3.send(new PutObjectCommand({ Bucket, Key: path.join("/"), Body: JSON.stringify({ ...result, body }) }));
  const read = (headers?) => caller.request("GET", `/v1/messages/${result.messageId}`, undefined, headers);

  const words = "word ".repeat(1_400_000);
  await lengthen(words);
  expect((await read()).body.result.body === words).toBe(true);
  expect(await read({ "accept-encoding": "identity" })).toMatchObject(refusal(406, "tooLarge", /--compressed/));

  const noise = randomBytes(6_000_000).toString("base64");
  await lengthen(noise);
  const refused = await read();
  expect(refused).toMatchObject(refusal(406, "tooLarge", /resultUrl/));
  expect((await (await fetch(refused.body.resultUrl)).json()).body === noise).toBe(true);
});

test("OpenClaw's plugin works against it", async () => {
  const { media, music } = await loadPlugin({ url, apiKey: key });
  expect((await media.transcribeAudio(attached(await fixture("voice.ogg")))).text).toBe(vendorText.transcript);
  const { tracks } = await music.generateMusic({ model: "google", prompt: "A waltz" });
  expect(tracks).toMatchObject([{ buffer: vendors.music.mp3 }]);
});

test("keys are listed without their secret, which is in no log", async () => {
  const listed = JSON.stringify(await operate("list_keys", {}));
  expect(listed).toContain('"tenant":"acme"');
  for (const secret of [key, ...keys]) expect(listed + stack.logs()).not.toContain(secret.slice(-64));
});
