// The built client and the command against the real `serve`.
import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { connect } from "mediabus";
import { afterAll, describe, expect, test } from "vitest";
import { cliJson, repository, runCli } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { startServe } from "../support/serve.ts";
import { usersFolder } from "../support/users-folder.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { describeClient } from "./client-suite.ts";

const user = await usersFolder();
const serve = await startServe({ ...user, flags: ["--require-key"] });
afterAll(serve.stop);
const { url } = serve;
const { key } = await serve.createKey("acme");
const mediabus = await connect({ url, key });
const env = { MEDIABUS_API_KEY: key };

describeClient("on serve", mediabus, user);

test.for([
  [() => connect({ url }), "auth", /key/],
  [() => connect({ url, key: "mb_se\ncret" }), "auth", /^(?!.*cret).*Copy it again/s],
  [() => connect({ url: undefined }), "badRequest", /must be such as http/],
  [() => connect({ url: url.replace("//", "//me:planted@") }), "badRequest", /^(?!.*planted).*no password/],
  [() => mediabus.listKeys(), "unsupported", /needs AWS/],
  [() => mediabus.upload(new Uint8Array(1), { tenant: "other" }), "auth", /key decides the tenant.*"acme"/],
  [() => mediabus.read("file:///a.mp3"), "badRequest", /not the URI/],
])("a wrong use is refused as $1, with the cause (%#)", async ([use, reason, message]) => {
  await expect(Promise.try(use)).rejects.toMatchObject({ reason, message: expect.stringMatching(message) });
});

test("a large stream of unknown length arrives whole", async () => {
  const chunks = Array.from({ length: 12 }, (_, index) => Buffer.alloc(1_000_000, index + 1));

  const { messageId } = await mediabus.upload(Readable.from(chunks));

  const detail = await fetch(`${url}/v1/messages/${messageId}?wait=30`, {
    headers: { authorization: `Bearer ${key}` },
  });
  const stored = await fetch((await detail.json()).files[0].url);
  expect(Buffer.concat(chunks).equals(await stored.bytes())).toBe(true);
});

test("a message is made once, though the first answer to every request is lost", async () => {
  const seen = new Set();
  await using proxy = await startVendorServer(async ({ method, path, headers, body }) => {
    const request = { method, headers: { authorization: headers.authorization }, body: body.length ? body : undefined };
    const response = await fetch(url + path, request);
    const reply = { status: response.status, body: (await response.text()).replaceAll(url, proxy.url) };
    return seen.has(path) ? reply : seen.add(path) && { fault: "reset" };
  });
  const client = await connect({ url: `${proxy.url}/v1/`, key });

  const { messageId } = await client.upload(join(user.cwd, "photo.jpg"), { sessionKey: "lossy" });

  expect((await mediabus.messages.list({ sessionKey: "lossy" })).messages).toMatchObject([{ messageId }]);
  const withKey = proxy.requests.filter(({ headers }) => headers.authorization).map(({ method }) => method);
  expect(withKey).toEqual(["GET", "GET", "POST", "POST", "POST", "POST"]);
});

test("a program with a URL loads no AWS code, and holds no large file in memory", async () => {
  const [path, bytes] = [join(scratchFolder(), "large.bin"), 400e6];
  writeFileSync(path, "");
  truncateSync(path, bytes);
  const program = `
    const loaded = [];
    (await import("node:module")).registerHooks({ load: (url, context, next) => loaded.push(url) && next(url, context) });
    const mediabus = await (await import("mediabus")).connect({ url: ${JSON.stringify(url)} });
    const { attachments } = await mediabus.waitForResult((await mediabus.upload(${JSON.stringify(path)})).messageId);
    console.log(JSON.stringify({ loaded, attachments, peakBytes: process.resourceUsage().maxRSS * 1024 }));`;

  const run = await runCli(["--input-type=module", "--eval", program], {
    cwd: repository,
    env,
    command: [process.execPath],
  });

  const { loaded, attachments, peakBytes } = run.json();
  const hasAws = (file) => /smithy|AWS4-HMAC/i.test(readFileSync(file, "utf8"));
  const chunks = readdirSync(join(repository, "dist/client")).filter((name) => name.endsWith(".js"));
  const awsChunks = chunks.filter((name) => hasAws(join(repository, "dist/client", name)));
  expect(awsChunks).not.toEqual([]);
  expect(loaded).toContainEqual(expect.stringMatching(/dist\/client\.js$/));
  expect(loaded.filter((url) => url.startsWith("file:") && hasAws(new URL(url)))).toEqual([]);
  expect(attachments).toMatchObject([{ bytes }]);
  expect(peakBytes).toBeLessThan(bytes * 0.75);
});

describe("with --url, the command", () => {
  const place = { cwd: user.cwd, env };
  const json = (...args) => cliJson([...args, "--url", url], place);

  test("sends, shows and erases a message", async () => {
    const { messageId, attachments } = await json("send", "note.oga", "--wait");

    expect(attachments).toMatchObject([{ filename: "note.oga", text: "See you at noon." }]);
    expect(await json("messages", "show", messageId)).toMatchObject({ tenant: "acme", result: { attachments } });
    expect(await json("erase", "--message", messageId)).toMatchObject({ counts: { messages: 1 } });
  });

  test("makes and saves a track", async () => {
    const output = scratchFolder();

    await json("music", "generate", "--prompt", "jazz", "--output", output);

    expect(readdirSync(output).map((name) => readFileSync(join(output, name)).equals(user.track))).toEqual([true]);
  });

  test("serves an agent", async () => {
    await using mcp = await connectMcp(["mcp", "--url", url], place);

    const { details } = await mcp.call("understand_media", { paths: ["photo.jpg"] });

    expect(details).toMatchObject({ attachments: [{ filename: "photo.jpg" }] });
    const { messages } = await cliJson(["messages", "list", "--url", url], place);
    expect(messages[0]).toMatchObject({ messageId: details.messageId, tenant: "acme" });
  });

  test("checks the server", async () => {
    const { checks } = await json("doctor");

    expect(checks.map(({ step }) => step)).toEqual(["server", "voice note", "picture", "document"]);
    expect(checks.at(-1).outcome).toBe("ok");
  });

  test.for([
    ["keys list", 1, /needs AWS.*--data/],
    ["usage --stage local", 2, /cannot be used with/],
  ])("refuses %s", async ([line, code, message]) => {
    const run = await runCli([...line.split(" "), "--url", url], place);

    expect(run).toMatchObject({ code, stderr: expect.stringMatching(message) });
  });
});
