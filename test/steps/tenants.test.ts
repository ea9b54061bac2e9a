import { keyedMessageIdOf } from "@mediabus/core/ids";
import { parseUploadMetadata } from "@mediabus/core/intake/upload-metadata";
import { messageOperations } from "@mediabus/core/operations/messages";
import { describe, expect, test } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

const note = media("audio", { words: "Hi." });
const photo = media("image", { words: "A dog." });

describe("a tenant", () => {
  test.for(["acme", " Acme ", "__proto__", "a/b#c\n*", "🙂".repeat(128)])(
    "comes back as it was sent (%#)",
    async (Tenant) => {
      expect((await memoryWorld({}).understand([note], { Tenant })).context.tenant).toBe(Tenant);
    },
  );

  test("that is not named is not in the event, and one that is misspelt owns the rejection", async () => {
    expect((await memoryWorld({}).understand([note])).context).toEqual({ metadata: {} });
    expect(await memoryWorld({}).understand([note], { TenantId: "acme" })).toMatchObject({
      detailType: "Input Rejected",
      context: { tenant: "acme" },
    });
  });

  test.for(["x".repeat(129), "\ud800", { id: 1 }])("that is no id is refused (%#)", async (Tenant) => {
    expect(await memoryWorld({}).understand([note], { Tenant })).toMatchObject({
      detailType: "Input Rejected",
      message: expect.stringMatching(/Tenant must be text/),
    });
  });

  test("is answered only from its own stored readings", async () => {
    const world = memoryWorld({});
    const cached = [];
    for (const Tenant of ["a", "b", undefined, "a", "b", undefined]) {
      cached.push((await world.understand([note], { Tenant })).attachments[0].cached);
    }
    expect(cached).toEqual([undefined, undefined, undefined, true, true, true]);
  });
});

describe("options", () => {
  const models = [{ provider: "openai", language: "en", prompt: "Configured." }];

  test("win over the config and its entries, for that message alone", async () => {
    const world = memoryWorld({ config: { audio: { models } } });
    await world.understand([note], { Options: { audio: { language: "DE", prompt: "Zoë" } } });
    await world.understand([note]);
    expect(world.reads).toMatchObject([
      { language: "de", prompt: "Zoë" },
      { language: "en", prompt: "Configured." },
    ]);
  });

  test("may list the languages to expect, which a configured one then gives way to", async () => {
    const world = memoryWorld({ config: { audio: { models, languages: ["fr"] } } });
    await world.understand([note], { Options: { audio: { languages: ["hi", "zh_tw"] } } });
    await world.understand([note]);
    expect(world.reads.map(({ language, languages }) => [language, languages])).toEqual([
      [undefined, ["hi", "zh-TW"]],
      ["en", ["fr"]],
    ]);
  });

  test("hold for the parts of a recording, and when they are joined", async () => {
    const read = (_, { words }) => ({ text: words, segments: [{ start: 0, end: 1, text: words, speaker: "A" }] });
    const world = memoryWorld({ config: { audio: { maxSeconds: 150 } }, read });
    const Options = { audio: { speakers: true, subtitles: "never" } };
    const [result] = (await world.understand([media("audio", { parts: ["A.", "B."] })], { Options })).attachments;
    expect([result.text, result.subtitles]).toEqual([expect.stringMatching(/^Speaker 1: A\./), undefined]);
  });

  test.for([
    { audio: { models: [{ provider: "groq" }] } },
    { image: { baseUrl: "https://example.com" } },
    { video: { headers: { a: "b" } } },
    { document: { command: "sh" } },
    { audio: { maxBytes: 1e12 } },
    { image: { timeoutSeconds: 700 } },
    { deadlineSeconds: 9999 },
    { audio: { language: "jp" } },
  ])("that a sender may not set are refused: %j", async (Options) => {
    const world = memoryWorld({});
    expect(await world.understand([note], { Options, Tenant: "acme" })).toMatchObject({
      detailType: "Input Rejected",
      reason: "badRequest",
      message: expect.stringContaining("Options"),
      context: { tenant: "acme" },
    });
    expect(world.reads).toEqual([]);
  });

  test.for([
    [5, 5],
    [50, 10],
  ])("may lower maxPages but not raise it (%i)", async ([asked, maxPages]) => {
    const read = ({ settings }) => ({ text: String(settings.maxPages) });
    const world = memoryWorld({ config: { document: { maxPages: 10 } }, read });
    const { attachments } = await world.understand([media("document")], { Options: { document: { maxPages: asked } } });
    expect(attachments[0].text).toBe(String(maxPages));
  });

  test("the caption fills a configured prompt, and is never expanded itself", async () => {
    const world = memoryWorld({ config: { image: { prompt: "Answer: {{Body}}" } } });
    await world.understand([photo], { Body: "$& {{Body}} {{MediaPath}}" });
    await world.understand([photo], { Body: "Hi", Options: { image: { prompt: "{{Body}}", maxChars: 80 } } });
    expect(world.reads.map(({ prompt }) => prompt)).toEqual([
      "Answer: $& {{Body}} {{MediaPath}} Respond in at most 500 characters.",
      "{{Body}} Respond in at most 80 characters.",
    ]);
  });
});

describe("an idempotency key", () => {
  const fields = { Tenant: "acme", IdempotencyKey: "update-917" };
  const repeatsIn = (world) => [...world.objects.keys()].filter((key) => key.includes("/repeats/"));

  test("makes a second message the first, with no new work or event", async () => {
    const world = memoryWorld({ config: { reuse: false } });
    const { messageId } = await world.understand([note], fields);
    await world.understand([photo], fields);
    expect(messageId).toBe(keyedMessageIdOf("inbox", { tenant: "acme" }, "update-917"));
    expect([world.events.length, world.reads.length, repeatsIn(world).length]).toEqual([1, 1, 1]);
  });

  test("holds for two that arrive at once", async () => {
    const world = memoryWorld({ config: { reuse: false } });
    world.send([note], fields);
    world.send([note], fields);
    await Promise.all(world.deliveries.splice(0).map((arrival) => world.deliver(arrival)));
    await world.drain();
    expect([world.events.length, world.reads.length, repeatsIn(world).length]).toEqual([1, 1, 1]);
  });

  test("is each tenant's own, and is not used up by a manifest that is refused", async () => {
    const world = memoryWorld({});
    await world.understand([note], { ...fields, Options: { audio: 1 } });
    for (const Tenant of ["acme", "other", undefined]) await world.understand([note], { ...fields, Tenant });
    expect(new Set(world.events.map(({ eventId }) => eventId)).size).toBe(4);
  });

  test("still lets the message be retried", async () => {
    const world = memoryWorld({});
    const { messageId } = await world.understand([note], fields);
    await messageOperations(world.services).retry_message({ messageId }, {});
    expect(await world.drain()).toMatchObject({ messageId, run: 2, transcript: "Hi." });
  });
});

test("an upload's metadata carries all three, and they are not echoed", () => {
  const options = { audio: { words: true } };
  const metadata = {
    "mediabus-tenant": encodeURIComponent("Zoë & co"),
    "mediabus-idempotency-key": "917",
    "mediabus-options": encodeURIComponent(JSON.stringify(options)),
    tenant: "the sender's own",
  };
  expect(parseUploadMetadata(metadata)).toEqual({
    context: { tenant: "Zoë & co", metadata: { tenant: "the sender's own" } },
    idempotencyKey: "917",
    options,
  });
  expect(() => parseUploadMetadata({ "mediabus-options": "{audio" })).toThrow(/must be percent-encoded JSON/);
});
