import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ListRulesCommand } from "@aws-sdk/client-eventbridge";
import { GetQueueAttributesCommand, ListQueuesCommand } from "@aws-sdk/client-sqs";
import { GetParameterCommand, PutParameterCommand } from "@aws-sdk/client-ssm";
import { clientsFor } from "@mediabus/local/stack/clients";
import { afterAll, describe, expect, test, vi } from "vitest";
import { cliJson, cliPath, descendantsOf, examplesIn, runCli, startCli, stillRunning } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { usersFolder } from "../support/users-folder.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const user = await usersFolder();
const local = startCli(["local", "--json"], user);
afterAll(local.pressCtrlC);
await local.shows("stdout", /\n/);
const address = JSON.parse(local.output.stdout);
const { sqs, eventBridge, ssm } = clientsFor(address.endpoint);

// Without --stage, the user's AWS settings lead to a server that must never hear from us.
const usersAws = await startVendorServer();
afterAll(usersAws.stop);
const found = { cwd: user.cwd, env: { AWS_ENDPOINT_URL: usersAws.url, AWS_REGION: "eu-west-1" } };
const staged = { cwd: user.cwd, env: { AWS_ENDPOINT_URL: address.endpoint, MEDIABUS_STACKS_DIR: "nowhere" } };

async function leftByWatch() {
  const { QueueUrls = [] } = await sqs.send(new ListQueuesCommand({ QueueNamePrefix: "mediabus-watch" }));
  const rules = new ListRulesCommand({ EventBusName: address.busName, NamePrefix: "mediabus-watch" });
  return { queues: QueueUrls, rules: (await eventBridge.send(rules)).Rules };
}

test("the HTTP API is at the address that is printed, and takes a key that the command makes", async () => {
  const { id, key } = await cliJson(["keys", "create", "--tenant", "acme"], found);
  const ask = () => fetch(`${address.httpUrl}/v1/service`, { headers: { authorization: `Bearer ${key}` } });
  expect(await (await ask()).json()).toMatchObject({ tenant: "acme" });
  await cliJson(["keys", "revoke", id, "--stage", "local"], staged);
  expect((await ask()).status).toBe(401);
});

describe.for([
  { name: "the local stack, found with no flag", place: found, flags: [] },
  { name: "--stage", place: staged, flags: ["--stage", "local"] },
])("on $name", ({ name: session, place, flags }) => {
  const json = (...args) => cliJson([...args, ...flags], place);

  test("a message is sent, watched, listed, shown and retried", async () => {
    const watch = startCli(["watch", "--count", "1", "--json", ...flags], place);
    await watch.shows("stderr", /Watching/);

    const result = await json("send", "note.oga", "--caption", "héllo 100%", "--session", session, "--wait");

    const { messageId } = result;
    expect(result).toMatchObject({ transcript: "See you at noon.", commandBody: "héllo 100%" });
    expect((await watch.ended).json()).toMatchObject({ "detail-type": "Media Understood", detail: result });
    expect(await leftByWatch()).toEqual({ queues: [], rules: [] });
    expect((await json("messages", "list", "--limit", "1")).messages).toMatchObject([{ messageId }]);
    expect(await json("messages", "show", messageId)).toMatchObject({
      state: "understood",
      sessionKey: session,
      result,
    });
    expect(await json("messages", "retry", messageId, "--wait")).toMatchObject({ messageId, run: 2 });
  });

  test("--dry-run shows the stack's chain, whatever keys this shell has", async () => {
    const { attachments } = await json("send", "note.oga", "--dry-run");

    expect(attachments[0].chain.map(({ model }) => model)).toEqual([expect.stringMatching(/^openai/), "parakeet"]);
  });

  test("a session's task is started, listed and cancelled", async () => {
    const { taskId } = (await json("music", "generate", "--prompt", "endless", "--session", session)).details;

    expect((await json("music", "status", "--session", session)).details).toMatchObject({ taskId, active: true });
    expect((await json("tasks", "list", "--session", session)).tasks).toMatchObject([{ taskId }]);
    expect(await json("tasks", "cancel", taskId)).toMatchObject({ state: "cancelled" });
    expect(usersAws.requests).toEqual([]);
  });
});

test("a stage's track is saved, and its task links to the console", async () => {
  const output = scratchFolder();
  const flags = ["--stage", "local"];

  const { details } = await cliJson(["music", "generate", "--prompt", "jazz", "--output", output, ...flags], staged);
  const { stdout } = await runCli(["tasks", "show", details.taskId, ...flags], staged);

  expect(readdirSync(output).map((name) => readFileSync(join(output, name)).equals(user.track))).toEqual([true]);
  expect(stdout).toMatch(new RegExp(`Execution +https://.*/states/.*:execution:.*:${details.taskId}\n`));
  expect(stdout).toMatch(/State +succeeded/);
});

test("watch lets only its own rule write to its queue, and removes both on Ctrl-C", async () => {
  const watch = startCli(["watch"], found);
  await watch.shows("stderr", /Watching/);
  const { queues, rules } = await leftByWatch();
  const queue = await sqs.send(new GetQueueAttributesCommand({ QueueUrl: queues[0], AttributeNames: ["Policy"] }));
  await cliJson(["send", "photo.jpg"], found);
  await watch.shows("stdout", /Media Understood.*\n {2}📎 Media: image ok.*A red square/s);

  expect((await watch.pressCtrlC()).code).toBe(0);

  const { Statement } = JSON.parse(queue.Attributes.Policy);
  expect(Statement).toMatchObject([{ Condition: { ArnEquals: { "aws:SourceArn": rules[0].Arn } } }]);
  expect(await leftByWatch()).toEqual({ queues: [], rules: [] });
});

test.for([
  ["messages show nothing --stage local", 1, /no such message/],
  ["tasks list --limit 500 --stage local", 2, /limit/],
  ["send note.oga --options de --stage local", 2, /JSON object/],
  ['understand note.oga --options {"audio":{"model":"x"}}', 2, /options\.audio .*model/],
  ["erase --stage local", 2, /Say what to erase/],
  ["erase --message a --session b --stage local", 2, /cannot be used with/],
  ["messages list --stage typo", 1, /no stage "typo" in us-east-1.*sst deploy --stage typo/],
])("%s is a clear error", async ([line, exitCode, message]) => {
  const { code, stdout, stderr } = await runCli(line.split(" "), staged);

  expect({ code, stdout, stderr }).toEqual({ code: exitCode, stdout: "", stderr: expect.stringMatching(message) });
});

test("mcp with a session goes through the stack", async () => {
  await using mcp = await connectMcp(["mcp", "--session", "agent:1"], found);

  const understood = await mcp.call("understand_media", { paths: ["photo.jpg"] });
  const started = await mcp.call("music_generate", { prompt: "jazz" });

  const { messages } = await cliJson(["messages", "list", "--session", "agent:1"], found);
  expect(messages).toMatchObject([{ messageId: understood.details.messageId }]);
  expect(started.details.state).toBe("queued");
  expect(started.text).toContain("action=status");
  expect(started.text).not.toMatch(/woken|Do not call/);
  const status = () => mcp.call("music_generate", { action: "status" });
  await expect.poll(status, { timeout: 30_000, interval: 300 }).toMatchObject({ details: { state: "succeeded" } });
  const [, path] = (await status()).text.match(/Saved to (.*)/);
  expect(readFileSync(path).equals(user.track)).toBe(true);
});

test("a tenant's agent cancels its own session's task, and no other", async () => {
  await using mcp = await connectMcp(["mcp", "--session", "agent:2", "--tenant", "acme"], found);
  const other = (await cliJson(["music", "generate", "--prompt", "endless", "--session", "agent:2"], found)).details;
  const { taskId } = (await mcp.call("music_generate", { prompt: "endless" })).details;

  expect(await mcp.call("music_cancel", { taskId: other.taskId })).toMatchObject({ isError: true });
  expect((await mcp.call("music_cancel", {})).details).toMatchObject({
    taskId,
    state: "cancelled",
    context: { tenant: "acme" },
  });
  expect((await mcp.call("music_cancel", {})).text).toContain("no active task");
  expect(await cliJson(["tasks", "cancel", other.taskId], found)).toMatchObject({ state: "cancelled" });
});

test("send takes a tenant, options and an idempotency key, and usage counts the message once", async () => {
  const flags = ["--tenant", "acme", "--idempotency-key", "k1", "--options", '{"image":{"prompt":"Which shape?"}}'];
  const send = () => cliJson(["send", "photo.jpg", "--wait", ...flags], found);

  const first = await send();

  expect(first.context.tenant).toBe("acme");
  expect(await send()).toEqual(first);
  expect(user.vendor.requests.filter(({ body }) => body.includes("Which shape?"))).toHaveLength(1);
  const usage = async () => (await runCli(["usage", "--tenant", "acme"], found)).stdout;
  await expect.poll(usage, { timeout: 30_000 }).toMatch(/Total +1 +\$0\.0000/);
});

test("an --output that cannot take a track is refused before one is paid for", async () => {
  const args = ["music", "generate", "--prompt", "unsaved", "--output", "note.oga/tracks", "--stage", "local"];

  expect(await runCli(args, staged)).toMatchObject({ code: 2, stderr: expect.stringContaining("cannot be saved") });
  expect(user.vendor.requests.filter(({ body }) => body.includes("unsaved"))).toEqual([]);
});

test("an empty list suggests a command for the same stage", async () => {
  const { stdout } = await runCli(["tasks", "list", "--session", "nobody", "--stage", "local"], staged);

  expect(stdout).toMatch(/mediabus music generate .* --stage local\n/);
});

test("every shell example in docs/cli.md and docs/music.md runs", { timeout: 180_000 }, async () => {
  const { Parameter } = await ssm.send(new GetParameterCommand({ Name: "/mediabus/local/stack" }));
  await ssm.send(
    new PutParameterCommand({ Name: "/mediabus/production/stack", Type: "String", Value: Parameter.Value }),
  );
  const examples = ["cli.md", "music.md"].flatMap((page) => examplesIn(page, "sh"));
  const script = ['mediabus() { "$NODE" "$CLI" "$@"; }', ...examples].join("\n");
  const env = { ...user.env, AWS_ENDPOINT_URL: address.endpoint, NODE: process.execPath, CLI: cliPath };

  const { code, stdout, stderr } = await runCli([script], { cwd: user.cwd, env, command: ["sh", "-ec"] });

  expect(code, stderr).toBe(0);
  expect(stdout).toContain("See you at noon.");
});

test("Ctrl-C stops the local stack with exit 0, leaving no process and no record", async () => {
  const watch = startCli(["watch"], found);
  await watch.shows("stderr", /Watching/);
  const started = descendantsOf(local.child.pid);

  const { code, json } = await local.pressCtrlC();

  expect(code).toBe(0);
  expect(Object.keys(json())).toEqual(
    expect.arrayContaining(["endpoint", "inboxBucket", "resultsBucket", "busName", "apiFunction"]),
  );
  expect(started.length).toBeGreaterThan(2);
  await vi.waitFor(() => expect(stillRunning(started)).toEqual([]), 3000);
  expect(readdirSync(join(user.cwd, ".stacks"))).toEqual([]);
  expect(await watch.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("is still running") });
});
