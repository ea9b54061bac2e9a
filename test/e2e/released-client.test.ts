import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { bundleReleased, hasReleases, releases, unpackRelease } from "../support/releases.ts";
import { startTestStack } from "../support/stack.ts";
import { usersFolder } from "../support/users-folder.ts";

/** The first release. Its client parses answers and events with closed enums. */
const [release] = releases;
const folder = mkdtempSync(join(tmpdir(), "mediabus-release-"));

async function buildReleasedClient() {
  unpackRelease(release, folder);
  return import(await bundleReleased(folder, "packages/client/src/index.ts"));
}

async function start() {
  const user = await usersFolder();
  const [released, stack] = await Promise.all([
    buildReleasedClient(),
    startTestStack({ config: user.config, keys: user.env }),
  ]);
  return { user, released, stack, mediabus: await released.connect({ stage: "local", endpoint: stack.endpoint }) };
}

const { user, released, stack, mediabus } = hasReleases ? await start() : {};
beforeEach(({ skip }) => skip(!hasReleases, `needs the commit ${release}, which this clone does not have`));
afterAll(() => stack?.stop());
afterAll(() => rmSync(folder, { recursive: true }));

const eventAbout = async (type, field, id) =>
  released.parseEvent(await stack.nextEvent((event) => event["detail-type"] === type && event.detail[field] === id));

test("uploads a voice note, and reads its result, event and summary", async () => {
  const fields = { sessionKey: "telegram:42", channel: "telegram", metadata: { "reply-to": "9" } };
  const { messageId } = await mediabus.upload(join(user.cwd, "note.oga"), { ...fields, caption: "hello" });

  const result = await mediabus.waitForResult(messageId);
  expect(result).toMatchObject({ transcript: "See you at noon.", commandBody: "hello", context: fields });
  expect((await eventAbout("Media Understood", "messageId", messageId)).detail).toEqual(result);
  expect((await mediabus.messages.list()).messages).toMatchObject([{ messageId, state: "understood" }]);

  expect(await mediabus.messages.retry(messageId)).toMatchObject({ run: 2 });
  expect(await mediabus.waitForResult(messageId)).toMatchObject({ run: 2, transcript: "See you at noon." });
});

test("sends every kind of file in one message, a damaged one and a URL too", async () => {
  const cutShort = readFileSync(await fixture("voice.wav")).subarray(0, 40_000);
  const text = new File(["Minutes of the meeting.\n"], "minutes.txt");
  const files = [cutShort, join(user.cwd, "photo.jpg"), await fixture("video.mp4"), text, new URL(user.vendor.url)];
  const { messageId } = await mediabus.send({ attachments: files });

  const { detail } = await eventAbout("Media Understood", "messageId", messageId);
  expect(detail.attachments.map(({ capability }) => capability)).toEqual([
    "audio",
    "image",
    "video",
    undefined,
    undefined,
  ]);
  expect(detail.attachments.slice(0, 3).map(({ outcome }) => outcome)).toEqual(["ok", "ok", "ok"]);
  expect(detail.attachments[4].reason).toBe("blockedUrl");
});

test("plans a message", async () => {
  const audio = { uri: "file:///a.ogg", contentType: "audio/ogg", bytes: 5000, capability: "audio" };
  const pdf = { uri: "file:///a.pdf", contentType: "application/pdf", bytes: 5000 };
  const { attachments } = await mediabus.messages.plan({ attachments: [audio, pdf] });
  expect(attachments).toMatchObject([audio, pdf]);
  expect(attachments[0].chain).not.toEqual([]);
});

test("hears of a rejected manifest", async () => {
  const key = "messages/broken.json";
  const messageId = mediabus.messageIdOf({ key, versionId: await stack.upload(key, '{"SessionKey":"a","Bodyy":1}') });
  await expect(mediabus.waitForResult(messageId)).rejects.toMatchObject({ reason: "badRequest" });
  expect((await eventAbout("Input Rejected", "messageId", messageId)).detail.reason).toBe("badRequest");
});

test("asks for music, and gets the track", async () => {
  expect((await mediabus.music.list()).details.providers.map(({ id }) => id)).toContain("google");
  const { taskId } = (await mediabus.music.generate({ prompt: "jazz" }, { sessionKey: "chat" })).details;

  const { detail } = await eventAbout("Music Task Succeeded", "taskId", taskId);
  expect((await mediabus.read(detail.tracks[0].uri)).length).toBe(detail.tracks[0].bytes);
  expect((await mediabus.music.status("chat")).details).toMatchObject({ taskId, active: false });
  expect((await mediabus.tasks.list()).tasks).toMatchObject([{ taskId }]);
  expect(await mediabus.tasks.reportDelivery(taskId, "private")).toMatchObject({ delivery: "requested" });
  expect((await eventAbout("Music Delivery Requested", "taskId", taskId)).detail.tracks).toEqual(detail.tracks);
});
