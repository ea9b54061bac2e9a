import { createReadStream, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Mediabus } from "mediabus";
import { describe, expect, test, vi } from "vitest";
import type { UsersFolder } from "../support/users-folder.ts";

const bytesAt = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());

/** What the client does the same over every transport. Over a URL, its key is the tenant acme's. */
export function describeClient(where: string, mediabus: Mediabus, user: UsersFolder) {
  const [note, photo] = ["note.oga", "photo.jpg"].map((name) => join(user.cwd, name));
  const resultOf = async (sending) => mediabus.waitForResult((await sending).messageId);
  const { messages, music, tasks } = mediabus;
  const tenant = "acme";

  describe(`${where}, messages`, () => {
    test("a file's name and fields come back unchanged", async () => {
      const context = { sessionKey: "tg:4+2", channel: "телеграм", chatType: "direct", metadata: { to: "9 1%7" } };
      const [caption, filename] = ["a+b %20\n😀", 'Grüße "1" 100%?.oga'];
      const onProgress = vi.fn();

      const sent = await mediabus.upload(note, { ...context, caption, filename });
      const result = await mediabus.waitForResult(sent.messageId, { onProgress });

      expect(result).toMatchObject({ transcript: "See you at noon.", commandBody: caption, context });
      expect(result).toMatchObject({ attachments: [{ filename }], input: { key: sent.key } });
      expect(onProgress).toHaveBeenLastCalledWith({ done: 1, total: 1 });
    });

    test("a caption and metadata that S3 metadata cannot hold come back unchanged too", async () => {
      const fields = { caption: "很长".repeat(2000), metadata: { replyTo: { id: 917 } } };

      const { commandBody, context } = await resultOf(mediabus.upload(note, fields));

      expect({ caption: commandBody, metadata: context.metadata }).toEqual(fields);
    });

    test("paths, bytes, files, streams and URLs keep their order and names in one message", async () => {
      const minutes = join(user.cwd, "minutes.txt");
      writeFileSync(minutes, "The third.");
      const held = [note, Buffer.from("The first."), new File(["The second."], "a b?.txt")];
      const streams = [createReadStream(minutes), new Blob(["The fourth."]).stream()];
      const others = [new Uint8Array(), new URL(user.vendor.url)];

      const { attachments } = await resultOf(mediabus.send({ attachments: [...held, ...streams, ...others] }));

      expect(attachments).toMatchObject([
        { kind: "audio", filename: "note.oga" },
        { text: "The first." },
        { text: "The second.", filename: "a b?.txt" },
        { text: "The third.", filename: "minutes.txt" },
        { text: "The fourth." },
        { outcome: "skipped", bytes: 0 },
        { reason: "blockedUrl" },
      ]);
    });

    test("an idempotency key is its session's own, and gives the id ahead", async () => {
      const sender = { tenant, sessionKey: where, idempotencyKey: "update 917" };

      const first = await resultOf(mediabus.upload(note, sender));

      expect(mediabus.messageIdOf(sender)).toBe(first.messageId);
      expect(await resultOf(mediabus.upload(note, sender))).toEqual(first);
      expect((await mediabus.upload(note, { ...sender, sessionKey: "other" })).messageId).not.toBe(first.messageId);
    });

    test("a browser's upload makes one message", async () => {
      const body = readFileSync(note);
      const { url, key, ...request } = await mediabus.presignUpload({ caption: "größer?", bytes: body.length });

      const versionId = (await fetch(url, { ...request, body })).headers.get("x-amz-version-id");

      expect((await mediabus.waitForResult(mediabus.messageIdOf({ key, versionId }))).commandBody).toBe("größer?");
      expect((await fetch(url, { ...request, body })).status).toBe(412);
      await expect(mediabus.presignUpload({})).rejects.toThrow(/^bytes/);
    });

    test("a message is planned, found, run again, counted and erased", async () => {
      const sessionKey = `${where}, erased`;
      const described = { uri: "file:///a.ogg", contentType: "audio/ogg", bytes: 5000, kind: "audio" };
      const result = await resultOf(mediabus.upload(note, { tenant, sessionKey }));
      const { messageId } = result;

      expect((await messages.plan({ attachments: [described] })).attachments[0].chain[0].model).toMatch(/^openai/);
      expect(await mediabus.wholeDetail({ ...result, body: "", truncated: true })).toEqual(result);
      expect((await messages.list({ tenant, sessionKey })).messages).toEqual([await messages.get(messageId)]);
      expect(await resultOf(messages.retry(messageId))).toMatchObject({ run: 2 });
      await expect
        .poll(async () => (await mediabus.usage({ tenant })).messages, { timeout: 30_000 })
        .toBeGreaterThan(0);
      expect(await mediabus.erase({ tenant, sessionKey })).toMatchObject({ done: true, counts: { messages: 1 } });
      await expect(mediabus.read(result.resultUri)).rejects.toMatchObject({ reason: "notFound" });
    });

    test("waiting for an id that never comes ends at the timeout or the signal", async () => {
      await expect(mediabus.waitForResult("typo", { timeoutSeconds: 0.3 })).rejects.toThrow(
        /check the id.*messages show typo --(stage local|url http:\S+)$/,
      );
      await expect(mediabus.waitForResult("typo", { signal: AbortSignal.timeout(50) })).rejects.toThrow(/abort/i);
    });
  });

  describe(`${where}, music`, () => {
    test("a repeated requestId is the same task and one paid request, whose track can be had in three ways", async () => {
      const prompt = `only once, ${where}`;

      const first = await music.generate({ prompt }, {}, { requestId: where });
      const second = await mediabus.call({ operation: "music_generate", arguments: { prompt }, requestId: where });

      expect(first).toMatchObject({
        text: expect.stringMatching(/^Generated 1 track/),
        details: { state: "succeeded" },
      });
      expect(second).toMatchObject({ text: first.text, details: { taskId: first.details.taskId } });
      expect(user.vendor.requests.filter(({ body }) => body.includes(prompt))).toHaveLength(1);
      const [{ uri }] = first.details.tracks;
      const streamed = Buffer.concat(await Array.fromAsync(await mediabus.readStream(uri)));
      const copies = [await mediabus.read(uri), streamed, await bytesAt(await mediabus.presignDownload(uri))];
      expect(copies.map((copy) => user.track.equals(copy))).toEqual([true, true, true]);
    });

    test("a session's task shows in its status and hint until it is cancelled", async () => {
      const context = { tenant, sessionKey: where, channel: "telegram", metadata: { replyTo: 917 } };
      const { taskId } = (await music.generate({ prompt: "endless" }, context)).details;

      expect((await music.status(where, { tenant })).details).toMatchObject({ taskId, active: true, context });
      expect((await music.sessionHint(where, { tenant })).text).toContain(taskId);
      expect((await tasks.list({ sessionKey: where })).tasks).toMatchObject([{ taskId }]);
      expect(await tasks.cancel(taskId)).toMatchObject({ state: "cancelled" });
      expect((await music.sessionHint(where, { tenant })).text).toBe("");
      expect((await music.list()).details.candidates).toEqual([expect.stringMatching(/^minimax/)]);
    });

    test("a delivery is reported", async () => {
      const { taskId } = (await music.generate({ prompt: "jazz" }, { sessionKey: `${where}, told` })).details;
      await expect.poll(() => tasks.get(taskId), { timeout: 30_000 }).toMatchObject({ state: "succeeded" });

      expect(await tasks.reportDelivery(taskId, "delivered")).toMatchObject({ delivery: "delivered" });
    });

    test("a stored image reaches the tool, and a refusal is an error with its reason and the likely name", async () => {
      const image = await mediabus.storeAttachment(photo);
      const refusal = (message) => ({
        name: "MediabusError",
        reason: "badRequest",
        message: expect.stringMatching(message),
      });

      await expect(music.generate({ prompt: "x", image })).rejects.toThrow(/reference image/);
      await expect(mediabus.call({ operation: "nonsense" })).rejects.toMatchObject(refusal(/operation/));
      await expect(music.generate({ prompt: "x" }, { sessionKye: "a" })).rejects.toMatchObject(refusal(/"sessionKey"/));
      await expect(music.status("a", { tenat: tenant })).rejects.toMatchObject(refusal(/"tenant"/));
    });
  });
}
