import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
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
import { describeClient } from "./client-suite.ts";
import { describeTenantsAndEvents } from "./client-tenants.ts";

const user = await usersFolder();
const stack = await startTestStack({ config: user.config, keys: user.env });
afterAll(stack.stop);
const { endpoint } = stack;
const mediabus = await connect({ stage: "local", endpoint });
const note = join(user.cwd, "note.oga");

const eventAbout = (type, field, id) =>
  stack.nextEvent((event) => event["detail-type"] === type && event.detail[field] === id);

describeTenantsAndEvents(mediabus, stack, user);
describeClient("on AWS", mediabus, user);
const { key } = await mediabus.createKey({ tenant: "acme" });
describeClient("at a stack's URL", await connect({ url: stack.httpUrl, key }), user);

describe("in the inbox", () => {
  test("one file goes as one object, and a key holds only the safe part of its name", async () => {
    const sent = await mediabus.upload(new File([readFileSync(note)], "../a b?.oga"), { caption: "😀" });

    expect(sent.key).toMatch(/^uploads\/[\w-]+\/a_b_\.oga$/);
    expect((await mediabus.upload(note)).key).toMatch(/^uploads\/.*\/note\.oga$/);
  });

  test("a large stream of unknown length is whole", async () => {
    const chunks = Array.from({ length: 12 }, (_, index) => Buffer.alloc(1_000_000, index + 1));

    const { key } = await mediabus.upload(Readable.from(chunks));

    expect(Buffer.concat(chunks).equals(await mediabus.read(`s3://${stack.inboxBucket}/${key}`))).toBe(true);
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

  test("a presigned upload signs its size, its one use and its fields, and no checksum of an empty body", async () => {
    const query = new URL((await mediabus.presignUpload({ caption: "größer?", bytes: 5 })).url).searchParams;

    expect(query.get("X-Amz-SignedHeaders")).toBe("content-length;host;if-none-match;x-amz-meta-caption");
    expect([...query.keys()].join()).not.toMatch(/checksum/i);
    await expect(mediabus.presignUpload({ caption: "x".repeat(3000), bytes: 5 })).rejects.toThrow(/2 KB/);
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
  writeFileSync(join(user.cwd, "docs.mts"), `${programOf("client.md")}\nawait replyOnce();`);
  writeFileSync(join(user.cwd, "readme.mts"), programOf("../README.md"));
  writeFileSync(join(user.cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));

  const checked = await runCli([], { cwd: user.cwd, command: [join(repository, "node_modules/.bin/tsc")] });
  const run = (file) =>
    runCli([file], { cwd: user.cwd, command: [process.execPath], env: { AWS_ENDPOINT_URL: endpoint } });

  expect(checked).toMatchObject({ code: 0, stdout: "" });
  expect(await run("readme.mts")).toMatchObject({ code: 0, stdout: "See you at noon.\n" });
  expect(await run("docs.mts")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^See you at noon\.\n.*\.mp3 \d+\n.*notFound\ntelegram:42 /s),
  });
});

test("every event so far fits its published JSON Schema, also with a field added", () => {
  const ajv = new Ajv({ allowUnionTypes: true });
  const events = stack.events.filter((event) => event["detail-type"] !== "Newer");
  for (const { "detail-type": type, detail } of events) {
    const schema = readFileSync(join(repository, "schemas/events", `${type.toLowerCase().replaceAll(" ", "-")}.json`));
    expect(ajv.validate(JSON.parse(schema), { ...detail, added: 1 }), ajv.errorsText()).toBe(true);
  }
  expect(new Set(events.map((event) => event["detail-type"])).size).toBeGreaterThanOrEqual(4);
});
