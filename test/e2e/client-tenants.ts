import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PutEventsCommand } from "@aws-sdk/client-eventbridge";
import { ListQueuesCommand } from "@aws-sdk/client-sqs";
import type { Mediabus } from "mediabus";
import { describe, expect, test } from "vitest";
import { cliJson, repository, startCli } from "../support/cli.ts";
import type { TestStack } from "../support/stack.ts";
import type { UsersFolder } from "../support/users-folder.ts";

const bytesAt = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());

/** The ids of the events that a subscription gives, up to and with this one. */
async function idsUpTo(lastId, subscription) {
  const ids = [];
  for await (const { detail } of subscription) {
    if (ids.push(detail.eventId) && detail.eventId === lastId) subscription.stop();
  }
  return ids;
}

/** Tenants and subscriptions on AWS. They count events, so they go ahead of anything else on their stack. */
export function describeTenantsAndEvents(mediabus: Mediabus, stack: TestStack, user: UsersFolder) {
  const { endpoint } = stack;
  const [note, photo] = ["note.oga", "photo.jpg"].map((name) => join(user.cwd, name));

  test("a webhook that comes twice is one message and one event, with its tenant, its options and a URL for its subtitles", async () => {
    const subscription = mediabus.subscribe({ name: "bot", types: ["Media Understood"] });
    await subscription.create();
    const options = { audio: { language: "de", subtitles: "always" } };
    const fields = { tenant: "Müller & Söhne ", idempotencyKey: " update 917 ", options };

    const first = await mediabus.upload(note, fields);
    const result = await mediabus.waitForResult(first.messageId);
    const repeat = await mediabus.send({ ...fields, attachments: [note, photo] });
    const other = await mediabus.upload(photo, { tenant: "other", idempotencyKey: fields.idempotencyKey });
    const othersResult = await mediabus.waitForResult(other.messageId);

    expect(repeat.messageId).toBe(first.messageId);
    expect([result.context.tenant, othersResult.context.tenant]).toEqual([fields.tenant, "other"]);
    // The vendor's model gives no times, so our engine goes first.
    expect(result.attachments[0]).toMatchObject({ model: "parakeet", language: "de" });
    expect(await idsUpTo(othersResult.eventId, subscription)).toEqual([result.eventId, othersResult.eventId]);
    const subtitles = await bytesAt(await mediabus.presignDownload(result.attachments[0].subtitles.vtt));
    expect(subtitles.toString()).toMatch(/^WEBVTT.*The weather/s);
    await subscription.remove();
  });

  test("a presigned upload is bound to its tenant, key and options", async () => {
    const fields = { tenant: "web", idempotencyKey: "form 1", options: { image: { prompt: "Quelle forme ?" } } };
    const { url, key, ...request } = await mediabus.presignUpload({ ...fields, bytes: readFileSync(photo).length });

    await fetch(url, { ...request, body: readFileSync(photo) });

    expect((await mediabus.waitForResult(mediabus.messageIdOf(fields))).context.tenant).toBe("web");
    expect(user.vendor.requests.filter(({ body }) => body.includes("Quelle forme ?"))).toHaveLength(1);
    expect(new URL(url).searchParams.get("X-Amz-SignedHeaders")).toMatch(/idempotency-key.*options.*tenant/);
  });

  test("a tenant's track has a short-lived URL, and nothing but a result has one", async () => {
    const { details: task } = await mediabus.music.generate({ prompt: "jazz" }, { tenant: "acme" });

    const url = await mediabus.presignDownload(task.tracks[0].uri, { expiresInSeconds: 60 });

    expect(task.context.tenant).toBe("acme");
    expect((await bytesAt(url)).equals(user.track)).toBe(true);
    expect(new URL(url).searchParams.get("X-Amz-Expires")).toBe("60");
    const results = `s3://${stack.resultsBucket}`;
    for (const uri of [`s3://${stack.inboxBucket}/results/a`, `${results}/work/a`, `${results}/tracks/../work/a`]) {
      await expect(mediabus.presignDownload(uri)).rejects.toMatchObject({ reason: "badRequest" });
    }
  });

  test("a tenant's session is listed and erased, and another tenant's of the same name is kept", async () => {
    const sessionKey = "chat:7";
    const send = async (tenant) =>
      mediabus.waitForResult((await mediabus.upload(photo, { tenant, sessionKey })).messageId);
    const [leaving, staying] = await Promise.all(["leaving", "staying"].map(send));
    const json = (...args) =>
      cliJson([...args, "--stage", "local"], { cwd: user.cwd, env: { AWS_ENDPOINT_URL: endpoint } });
    const listed = async (filter) => (await mediabus.messages.list({ sessionKey, ...filter })).messages;

    expect(await listed()).toHaveLength(2);
    expect(await listed({ until: "2020-01-01" })).toEqual([]);
    expect((await json("messages", "list", "--tenant", "leaving")).messages).toMatchObject([
      { messageId: leaving.messageId },
    ]);

    expect(await json("erase", "--session", sessionKey, "--tenant", "leaving")).toMatchObject({
      done: true,
      counts: { messages: 1 },
    });

    expect(await listed()).toMatchObject([{ messageId: staying.messageId }]);
    await expect(mediabus.read(leaving.resultUri)).rejects.toMatchObject({ reason: "notFound" });
    expect((await mediabus.erase({ tenant: "staying" })).counts.messages).toBe(1);
  });

  describe("a subscription", () => {
    async function publish(...ids) {
      for (const eventId of ids) {
        const entry = { Source: "mediabus", DetailType: "Newer", Detail: JSON.stringify({ eventId }) };
        await stack.eventBridge.send(new PutEventsCommand({ Entries: [{ ...entry, EventBusName: stack.busName }] }));
      }
    }

    test("keeps events while nobody reads, drops repeats, and gives again only what the body threw on", async () => {
      const open = () => mediabus.subscribe({ name: "durable" });
      await open().create();
      await publish("a", "a", "b");
      const seen = [];

      await expect(async () => {
        for await (const { detail } of open()) {
          if (seen.push(detail.eventId) && detail.eventId === "b") throw new Error("chat is down");
        }
      }).rejects.toThrow("chat is down");

      expect(seen).toEqual(["a", "b"]);
      expect(await idsUpTo("b", open())).toEqual(["b"]);
      await open().remove();
      await open().remove();
      const { QueueUrls = [] } = await stack.sqs.send(new ListQueuesCommand({}));
      expect(QueueUrls.filter((url) => url.endsWith("-durable"))).toEqual([]);
    });

    test("keeps an event from others while a body outlasts its lease, and gives it to them when that process dies", async () => {
      const settings = { name: "shared", leaseSeconds: 3 };
      await mediabus.subscribe(settings).create();
      await publish("slow");
      const program = `
      const mediabus = await (await import("mediabus")).connect(${JSON.stringify({ stage: "local", endpoint })});
      for await (const event of mediabus.subscribe(${JSON.stringify(settings)})) {
        console.log(event.detail.eventId);
        await new Promise((resolve) => setTimeout(resolve, 60_000));
      }`;
      const holder = startCli(["--input-type=module", "--eval", program], {
        cwd: repository,
        command: [process.execPath],
      });
      await holder.shows("stdout", /slow/);

      const rival = idsUpTo("slow", mediabus.subscribe(settings));
      const meanwhile = await Promise.race([rival, sleep(5000, "nothing")]);
      holder.child.kill("SIGKILL");

      expect(meanwhile).toBe("nothing");
      expect(await rival).toEqual(["slow"]);
    });

    test.for([{ name: "a b" }, { name: "bot", types: ["Media understood"] }, { name: "bot", types: [] }])(
      "refuses %j",
      (options) => expect(() => mediabus.subscribe(options)).toThrow(/^In subscribe\(\), (name|types)/),
    );
  });
}
