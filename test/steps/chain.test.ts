import { Failure } from "@mediabus/core/failure";
import { messageOperations } from "@mediabus/core/operations/messages";
import { describe, expect, test } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

const models = [
  { provider: "openai", model: "first" },
  { provider: "groq", model: "second" },
];
const note = (words = "Hello.") => media("audio", { words });
const trail = (event) => event.attachments[0].attempts.map(({ model, reason = "ok" }) => `${model} ${reason}`);
const firstFails = (reason) => (entry, file) => {
  if (entry.model === "first") throw new Failure(reason, "HTTP 503");
  return { text: file.words };
};

describe("a chain", () => {
  test("names the model that was at work when an entry with several failed", async () => {
    const read = () => {
      throw Object.assign(new Failure("cliError", "Killed."), { model: "whisper" });
    };
    const config = { audio: { models: [{ type: "engine", id: "speech" }] } };
    expect(trail(await memoryWorld({ config, read }).understand([note()]))).toEqual(["whisper cliError"]);
  });

  test("passes over an entry whose maxBytes the file exceeds, by as little as a byte", async () => {
    const config = {
      audio: {
        models: [
          { ...models[0], maxBytes: 1999 },
          { ...models[1], maxBytes: 2000 },
        ],
      },
    };
    expect(trail(await memoryWorld({ config }).understand([note()]))).toEqual([
      "openai/first maxBytes",
      "groq/second ok",
    ]);
  });

  test("reads audio of 1024 bytes, and calls no one for less", async () => {
    const world = memoryWorld({});
    expect((await world.understand([media("audio", { bytes: 1023 })])).attachments[0].reason).toBe("tooSmall");
    expect(world.reads).toEqual([]);
    expect((await world.understand([media("audio", { bytes: 1024, words: "Hi." })])).transcript).toBe("Hi.");
  });

  test("cuts a text at maxChars", async () => {
    const event = await memoryWorld({ config: { audio: { maxChars: 7 } } }).understand([note("See you at noon.")]);
    expect(event.transcript).toBe("See you");
  });

  test("goes on in a new delivery when the next entry would not fit, and repeats none", async () => {
    const world = memoryWorld({ config: { audio: { models } }, read: firstFails("unavailable") });
    world.send([note()]);
    await world.deliver(world.deliveries.shift());
    await world.deliver(world.deliveries.shift(), world.clock + 30_000);
    expect(world.reads).toHaveLength(1);
    expect(trail(await world.drain())).toEqual(["openai/first unavailable", "groq/second ok"]);
    expect(world.reads).toHaveLength(2);
  });

  test("runs only so many capabilities at once", async () => {
    const world = memoryWorld({ config: { concurrency: 2 } });
    world.send(["video", "audio", "image"].map((kind) => media(kind, { words: kind })));
    await world.deliver(world.deliveries.shift());
    expect(world.deliveries.map(({ jobId }) => jobId)).toEqual(["1-audio-1", "1-image-2"]);
    await world.deliver(world.deliveries.shift());
    expect(world.deliveries.map(({ jobId }) => jobId)).toEqual(["1-image-2", "1-video-0"]);
  });
});

describe("a vendor that is down", () => {
  test("is passed over after three failures, then tried again", async () => {
    let read = firstFails("timeout");
    const world = memoryWorld({ config: { reuse: false, audio: { models } }, read: (...args) => read(...args) });
    const firstAttempt = async () => trail(await world.understand([note()]))[0];
    for (let failures = 0; failures < 3; failures++) expect(await firstAttempt()).toBe("openai/first timeout");
    expect(await firstAttempt()).toBe("openai/first circuitOpen");
    world.clock += 31_000;
    expect([await firstAttempt(), await firstAttempt()]).toEqual(["openai/first timeout", "openai/first circuitOpen"]);
    world.clock += 31_000;
    read = (_, file) => ({ text: file.words });
    expect([await firstAttempt(), await firstAttempt()]).toEqual(["openai/first ok", "openai/first ok"]);
  });

  test("is not one that only dislikes some files", async () => {
    const world = memoryWorld({ config: { audio: { models } }, read: firstFails("badRequest") });
    for (let count = 0; count < 5; count++)
      expect(trail(await world.understand([note()]))[0]).toBe("openai/first badRequest");
  });
});

describe("reuse", () => {
  test("answers the same bytes with no call, however long the text", async () => {
    const world = memoryWorld({ config: { audio: { models } } });
    const words = "word ".repeat(5000).trim();
    const [first, second] = [await world.understand([note(words)]), await world.understand([note(words)])];
    expect(first.attachments[0].cached).toBeUndefined();
    expect(second.attachments[0]).toMatchObject({
      text: words,
      cached: true,
      durationSeconds: 5,
      model: "openai/first",
    });
    expect(world.reads).toHaveLength(1);
  });

  test("asks afresh when the stored reading has been deleted", async () => {
    const world = memoryWorld({ config: { audio: { models } } });
    const words = "word ".repeat(5000).trim();
    await world.understand([note(words)]);
    for (const key of world.objects.keys()) if (key.startsWith("results/")) world.objects.delete(key);
    expect((await world.understand([note(words)])).attachments[0]).toMatchObject({ text: words, outcome: "ok" });
    expect(world.reads).toHaveLength(2);
  });

  test.for([
    ["has no key", { provider: "mistral" }],
    ["takes no file of this size", { provider: "google", maxBytes: 100 }],
  ])("works behind a first entry that %s", async ([, first]) => {
    const world = memoryWorld({ config: { audio: { models: [first, ...models] } } });
    await world.understand([note()]);
    expect((await world.understand([note()])).attachments[0].cached).toBe(true);
    expect(world.reads).toHaveLength(1);
  });

  test.for([
    ["it is off", { config: { reuse: false } }, () => {}],
    ["a fallback gave the result", { config: { audio: { models } }, read: firstFails("auth") }, () => {}],
    ["the language has changed", {}, (world) => Object.assign(world.services.config.media.audio, { language: "de" })],
    ["the result has expired", {}, (world) => Object.assign(world, { clock: world.clock + 31 * 86_400_000 })],
  ])("asks afresh when %s", async ([, options, change]) => {
    const world = memoryWorld(options);
    await world.understand([note()]);
    const reads = world.reads.length;
    change(world);
    expect((await world.understand([note()])).attachments[0].cached).toBeUndefined();
    expect(world.reads).toHaveLength(2 * reads);
  });

  test("is bypassed by a retry, which one request starts only once", async () => {
    const world = memoryWorld({});
    const first = await world.understand([note()]);
    const retry = () =>
      messageOperations(world.services).retry_message({ messageId: first.messageId }, { requestId: "r" });
    await retry();
    const second = await world.drain();
    await retry();
    await world.drain();
    expect(world.events.map(({ run }) => run)).toEqual([1, 2]);
    expect(second.eventId).not.toBe(first.eventId);
    expect(world.reads).toHaveLength(2);
  });
});

test("a manifest's hundred files are opened a few at a time", async () => {
  const world = memoryWorld({});
  const { open } = world.services.inbox;
  let [opening, most] = [0, 0];
  world.services.inbox.open = async (key) => {
    most = Math.max(most, ++opening);
    await new Promise(setImmediate);
    opening--;
    return open(key);
  };
  expect((await world.understand(Array(100).fill(note()))).attachments).toHaveLength(100);
  expect(most).toBe(4);
});
