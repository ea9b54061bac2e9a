import { createHash } from "node:crypto";
import { createReadStream, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { ListObjectsV2Command } from "@aws-sdk/client-s3";
import { Ajv } from "ajv";
import { connect, parseEvent } from "mediabus";
import { afterAll, describe, expect, test, vi } from "vitest";
import { subscriber } from "../../examples/subscriber.ts";
import { examplesIn, repository, runCli } from "../support/cli.ts";
import { startTestStack } from "../support/stack.ts";
import { usersFolder } from "../support/users-folder.ts";
import { vendorReplies } from "../support/vendor-replies.ts";

const user = await usersFolder();
const stack = await startTestStack({ config: user.config, keys: user.env });
afterAll(stack.stop);
const { endpoint } = stack;
const mediabus = await connect({ stage: "local", endpoint });
const [note, photo] = ["note.oga", "photo.jpg"].map((name) => join(user.cwd, name));

const resultOf = async (sending) => mediabus.waitForResult((await sending).messageId);
const eventAbout = (type, field, id) =>
  stack.nextEvent((event) => event["detail-type"] === type && event.detail[field] === id);

describe("messages", () => {
  test("one file goes as one object, and its fields come back unchanged", async () => {
    const fields = { sessionKey: "tg:4+2", channel: "телеграм", chatType: "direct", metadata: { "reply-to": "9 1%7" } };
    const onProgress = vi.fn();

    const sent = await mediabus.upload(note, { ...fields, caption: "a+b %20\n😀" });
    const result = await mediabus.waitForResult(sent.messageId, { onProgress });

    expect(sent.key).toMatch(/^uploads\/.*\/note\.oga$/);
    expect(result).toMatchObject({ transcript: "See you at noon.", commandBody: "a+b %20\n😀", context: fields });
    expect(onProgress).toHaveBeenLastCalledWith({ done: 1, total: 1 });
  });

  test("a caption and metadata that S3 metadata cannot hold come back unchanged too", async () => {
    const fields = { caption: "很长".repeat(2000), metadata: { replyTo: { id: 917 } } };

    const { commandBody, context } = await resultOf(mediabus.upload(note, fields));

    expect({ caption: commandBody, metadata: context.metadata }).toEqual(fields);
  });

  test("paths, bytes, files, streams and URLs keep their order in one message", async () => {
    const bytes = readFileSync(photo);
    const attachments = [note, new Uint8Array(bytes), new File([bytes], "../a b?.jpg"), createReadStream(note)];

    const result = await resultOf(mediabus.send({ attachments: [...attachments, new URL(user.vendor.url)] }));

    expect(result.attachments.map(({ kind, reason }) => [kind, reason])).toEqual([
      ["audio", undefined],
      ["image", undefined],
      ["image", "notSelected"],
      ["audio", "notSelected"],
      [undefined, "blockedUrl"],
    ]);
    expect(result.attachments[2].uri).toMatch(/\/a_b_\.jpg$/);
  });

  test("a large stream of unknown length arrives whole, and its id is known at once", async () => {
    const chunks = Array.from({ length: 12 }, (_, index) => Buffer.alloc(1_000_000, index + 1));
    const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");

    const { input } = await resultOf(mediabus.upload(Readable.from(chunks)));

    expect(digest(await mediabus.read(input.uri))).toBe(digest(Buffer.concat(chunks)));
  });

  test("an empty file ends in a reason", async () => {
    expect((await resultOf(mediabus.upload(new Uint8Array()))).attachments).toMatchObject([{ outcome: "skipped" }]);
  });

  test("a missing file or a folder stops the message before anything is uploaded", async () => {
    const objects = async () => (await stack.s3.send(new ListObjectsV2Command({ Bucket: stack.inboxBucket }))).KeyCount;
    const before = await objects();

    await expect(mediabus.send({ attachments: [note, `${note}.gone`] })).rejects.toThrow(/note\.oga\.gone/);
    await expect(mediabus.send({ attachments: [note, user.cwd] })).rejects.toThrow(/is a folder/);

    expect(await objects()).toBe(before);
  });

  test("a rejected input is an error that gives the cause", async () => {
    const key = "messages/broken.json";
    const messageId = mediabus.messageIdOf({ key, versionId: await stack.upload(key, "{ broken") });

    await expect(mediabus.waitForResult(messageId)).rejects.toMatchObject({
      name: "MediabusError",
      message: expect.stringMatching(/messages\/broken\.json was rejected: .*JSON/),
    });
  });

  test("waiting for an id that never comes ends at the timeout or the signal", async () => {
    await expect(mediabus.waitForResult("typo", { timeoutSeconds: 0.3 })).rejects.toThrow(
      /check the id.*messages show typo --stage local$/,
    );
    await expect(mediabus.waitForResult("typo", { signal: AbortSignal.timeout(50) })).rejects.toThrow(/abort/i);
  });

  test("a presigned upload signs its fields as headers, and no checksum of an empty body", async () => {
    const body = readFileSync(photo);
    const { url, key, ...request } = await mediabus.presignUpload({ caption: "größer?", bytes: body.length });

    const versionId = (await fetch(url, { ...request, body })).headers.get("x-amz-version-id");

    const query = new URL(url).searchParams;
    expect(query.get("X-Amz-SignedHeaders")).toBe("content-length;host;x-amz-meta-caption");
    expect([...query.keys()].join()).not.toMatch(/checksum/i);
    expect(await mediabus.waitForResult(mediabus.messageIdOf({ key, versionId }))).toMatchObject({
      commandBody: "größer?",
    });
    await expect(mediabus.presignUpload({ caption: "x".repeat(3000) })).rejects.toThrow(/2 KB/);
  });

  test("wholeDetail restores what a truncated event cut", async () => {
    const transcript = "word ".repeat(80_000).trim();
    user.vendor.next(vendorReplies.openAiTranscription(transcript));
    const { messageId } = await mediabus.upload(user.track);

    const { detail } = parseEvent(await eventAbout("Media Understood", "messageId", messageId));

    expect(detail.truncated).toBe(true);
    expect((await mediabus.wholeDetail(detail)).transcript === transcript).toBe(true);
  });
});

describe("music", () => {
  test("a repeated requestId is the same task and one paid request", async () => {
    const generate = () => mediabus.music.generate({ prompt: "only once" }, {}, { requestId: "r1" });

    const [first, second] = [await generate(), await generate()];

    expect(second.details).toMatchObject({ taskId: first.details.taskId, state: "succeeded" });
    expect(user.vendor.requests.filter(({ body }) => body.includes("only once"))).toHaveLength(1);
  });

  test("a session's task shows in its status and hint until it is cancelled", async () => {
    const { music, tasks } = mediabus;
    const { taskId } = (await music.generate({ prompt: "endless" }, { sessionKey: "s1" })).details;

    expect((await music.status("s1")).details).toMatchObject({ taskId, active: true });
    expect((await music.sessionHint("s1")).text).toContain(taskId);
    expect(await tasks.cancel(taskId)).toMatchObject({ state: "cancelled" });
    expect((await music.sessionHint("s1")).text).toBe("");
    expect((await music.list()).details.candidates).toEqual([expect.stringMatching(/^minimax/)]);
  });

  test("a stored image reaches the tool, whose refusal is an error with its reason", async () => {
    const image = await mediabus.storeAttachment(photo);

    await expect(mediabus.music.generate({ prompt: "x", image })).rejects.toThrow(/reference image/);
    await expect(mediabus.call({ operation: "nonsense" })).rejects.toMatchObject({ reason: "badRequest" });
  });
});

test("the example subscriber answers a voice note and posts a track, once each, though a post and a report fail", async () => {
  const chat = { postText: vi.fn().mockRejectedValueOnce(new Error("chat is down")), postFile: vi.fn() };
  const reportDelivery = vi.fn(mediabus.tasks.reportDelivery).mockRejectedValueOnce(new Error("api is down"));
  const handle = subscriber({ ...mediabus, tasks: { reportDelivery } }, chat, new Set());
  const { messageId } = await mediabus.upload(note, { sessionKey: "chat:1" });
  const { taskId } = (await mediabus.music.generate({ prompt: "jazz" }, { sessionKey: "chat:2" })).details;
  const voiceNote = await eventAbout("Media Understood", "messageId", messageId);
  const track = await eventAbout("Music Task Succeeded", "taskId", taskId);

  await expect(handle(voiceNote)).rejects.toThrow("chat is down");
  await expect(handle(track)).rejects.toThrow("api is down");
  chat.postText.mockClear();
  for (const event of [voiceNote, track, track, voiceNote]) await handle(event);

  expect(chat.postText.mock.calls).toMatchObject([[{ sessionKey: "chat:1" }, "You said: See you at noon."]]);
  expect(chat.postFile.mock.calls).toMatchObject([
    [{ sessionKey: "chat:2" }, expect.stringMatching(/\.mp3$/), expect.anything()],
  ]);
  expect(user.track.equals(chat.postFile.mock.calls[0][2])).toBe(true);
  expect((await mediabus.tasks.get(taskId)).delivery).toBe("delivered");
});

test("the examples in the README and docs/client.md run, and they and the subscriber type-check against the published types", async () => {
  const programOf = (page) => examplesIn(page, "ts").join("\n").replace('"production"', '"local"');
  const files = ["docs.mts", "readme.mts", join(repository, "examples/subscriber.ts")];
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", types: ["node"] };
  mkdirSync(join(user.cwd, "node_modules"));
  symlinkSync(repository, join(user.cwd, "node_modules/mediabus"));
  symlinkSync(join(repository, "node_modules/@types"), join(user.cwd, "node_modules/@types"));
  writeFileSync(join(user.cwd, "docs.mts"), programOf("client.md"));
  writeFileSync(join(user.cwd, "readme.mts"), programOf("../README.md"));
  writeFileSync(join(user.cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));

  const checked = await runCli([], { cwd: user.cwd, command: [join(repository, "node_modules/.bin/tsc")] });
  const run = (file) =>
    runCli([file], { cwd: user.cwd, command: [process.execPath], env: { AWS_ENDPOINT_URL: endpoint } });

  expect(checked).toMatchObject({ code: 0, stdout: "" });
  expect(await run("readme.mts")).toMatchObject({ code: 0, stdout: "See you at noon.\n" });
  expect(await run("docs.mts")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^See you at noon\.\n.*\.mp3 \d+\n.*notFound\n$/s),
  });
});

test("every event so far fits its published JSON Schema, also with a field added", () => {
  const ajv = new Ajv({ allowUnionTypes: true });
  for (const { "detail-type": type, detail } of stack.events) {
    const schema = readFileSync(join(repository, "schemas/events", `${type.toLowerCase().replaceAll(" ", "-")}.json`));
    expect(ajv.validate(JSON.parse(schema), { ...detail, added: 1 }), ajv.errorsText()).toBe(true);
  }
  expect(new Set(stack.events.map((event) => event["detail-type"])).size).toBeGreaterThanOrEqual(4);
});
