import { Failure } from "@mediabus/core/failure";
import { messageOperations } from "@mediabus/core/operations/messages";
import { describe, expect, test } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

const audio = { localFallback: false, models: [{ provider: "groq", model: "only", maxSeconds: 150 }] };
const note = (words = "Hello.") => media("audio", { words });
const numbers = (length) => Array.from({ length }, (_, index) => `${index}.`);

/** A world whose vendor answers as `reply(seconds since the start, ...)` says, or else with the file's words. */
function worldWith(reply, config = {}) {
  const world = memoryWorld({
    config: { audio, ...config },
    read: async (entry, file, onPause) =>
      (await reply(world.seconds(), { entry, file, onPause })) ?? { text: file.words },
  });
  const start = world.clock;
  return Object.assign(world, { seconds: () => (world.clock - start) / 1000 });
}

const downUntil = (end) => (seconds) => {
  if (seconds < end) throw new Failure("unavailable", "HTTP 503");
};

describe("an outage of the only vendor", () => {
  test.for([
    [3, 8],
    [70, 90],
    [89, 90],
  ])("of %i s loses none of thirty queued notes, and they are read within %i s", async ([seconds, within]) => {
    const world = worldWith(downUntil(seconds));
    for (const words of numbers(30)) world.send([note(words)]);
    await world.drain();
    expect(world.events.map(({ transcript }) => transcript)).toEqual(numbers(30));
    expect(world.seconds()).toBeLessThanOrEqual(within);
    expect(world.reads.length - 30).toBeLessThan(30);
  });

  test.for([
    [{}, 90],
    [{ retryForSeconds: 10 }, 10],
    [{ retryForSeconds: 0 }, 0],
    [{ deadlineSeconds: 20 }, 18],
  ])("that lasts ends in its own reason, under %j after %i s", async ([config, seconds]) => {
    const world = worldWith(downUntil(Infinity), config);
    expect((await world.understand([note()])).attachments[0]).toMatchObject({
      outcome: "failed",
      reason: "unavailable",
    });
    expect(world.seconds()).toBe(seconds);
  });

  test("keeps a job's row small, however long it is told to try", async () => {
    const world = worldWith(downUntil(3000), { retryForSeconds: 3500 });
    const [{ attempts, text }] = (await world.understand([note()])).attachments;
    expect([text, attempts.length]).toEqual(["Hello.", 101]);
  });

  test("is not cut short by a copy of the job that comes early", async () => {
    const world = worldWith(downUntil(1));
    world.send([note()]);
    await world.deliver(world.deliveries.shift());
    const job = world.deliveries.shift();
    for (let copy = 0; copy < 3; copy++) await world.deliver(job);
    expect(world.reads).toHaveLength(1);
    expect((await world.drain()).transcript).toBe("Hello.");
  });
});

test("only the entries that failed for a passing reason are tried again", async () => {
  const models = ["refuses", "stumbles"].map((model) => ({ provider: "groq", model }));
  const world = worldWith(
    (seconds, { entry }) => {
      if (entry.model === "refuses") throw new Failure("auth", "HTTP 401");
      downUntil(2)(seconds);
    },
    { audio: { ...audio, models } },
  );
  expect((await world.understand([note()])).attachments[0].model).toBe("groq/stumbles");
  expect(world.reads.map(({ model }) => model)).toEqual(["groq/refuses", ...Array(3).fill("groq/stumbles")]);
});

test.for([
  ["the engine", [note()], { audio: { ...audio, localFallback: true } }],
  ["a video's halves", [media("video", { frames: "A dog." })], {}],
])("a chain that can fall back on %s never waits", async ([, files, config]) => {
  const world = worldWith(
    (_, { entry }) => (entry.type === "engine" || entry.kind === "image" ? undefined : downUntil(9)(0)),
    config,
  );
  expect((await world.understand(files)).attachments[0].outcome).toBe("ok");
  expect(world.seconds()).toBe(0);
});

describe("a vendor's rate limit", () => {
  /** Five calls a minute. */
  function limited() {
    const calls = new Map();
    return async (seconds, { onPause }) => {
      const minute = Math.floor(seconds / 60);
      calls.set(minute, (calls.get(minute) ?? 0) + 1);
      if (calls.get(minute) <= 5) return;
      await onPause((60 - (seconds % 60)) * 1000);
      throw new Failure("rateLimit", "HTTP 429");
    };
  }

  test("costs a recording none of its 32 parts, and one refused call a pause", async () => {
    const world = worldWith(limited());
    const [attachment] = (await world.understand([media("audio", { parts: numbers(32) })])).attachments;
    expect(attachment.text).toBe(numbers(32).join(" "));
    expect(attachment.partial).toBeUndefined();
    expect(world.reads.length - 32).toBe(6);
  });

  test("pauses the entry for other messages, which fall back at once", async () => {
    const vendor = limited();
    const world = worldWith((seconds, call) => (call.entry.type === "engine" ? undefined : vendor(seconds, call)), {
      audio: { ...audio, localFallback: true },
    });
    for (const words of numbers(8)) world.send([note(words)]);
    await world.drain();
    expect(world.events.slice(4).map(({ attachments }) => attachments[0].attempts[0].reason)).toEqual([
      undefined,
      "rateLimit",
      "circuitOpen",
      "circuitOpen",
    ]);
  });

  test("that outlasts retryForSeconds is not waited for", async () => {
    const world = worldWith(limited(), { retryForSeconds: 30 });
    for (const words of numbers(6)) world.send([note(words)]);
    expect((await world.drain()).attachments[0].reason).toBe("rateLimit");
    expect(world.seconds()).toBe(0);
  });
});

describe("a retry of a result with something missing", () => {
  async function retried(files, change = () => {}) {
    let isMended = false;
    const world = worldWith((_, { file }) => {
      if (file.words === "Two." && !isMended) throw new Failure("quota", "HTTP 402");
    });
    const first = await world.understand(files);
    isMended = true;
    change(world);
    return { first, ...(await retry(world, first.messageId)) };
  }

  async function retry(world, messageId) {
    world.reads.length = 0;
    await messageOperations(world.services).retry_message({ messageId }, {});
    return { second: await world.drain(), reads: world.reads.map(({ words }) => words) };
  }

  test("pays only for the gap", async () => {
    const { first, second, reads } = await retried([media("audio", { parts: ["One.", "Two.", "Three."] })]);
    expect(first.statusLine).toBe("📎 Media: audio partial (groq/only)");
    expect(first.attachments[0]).toMatchObject({
      outcome: "ok",
      partial: true,
      losses: [{ code: "unreadSound", start: 100, end: 200 }],
      warnings: [expect.stringMatching(/ unread: .* \(1:40 to 3:20\)\. \(quota\)/)],
    });
    expect(second).toMatchObject({ transcript: "One. Two. Three.", statusLine: "📎 Media: audio ok (groq/only)" });
    expect(reads).toEqual(["Two."]);
  });

  test("keeps a part whose list of losses is empty", async () => {
    let isMended = false;
    const world = worldWith((_, { file }) => {
      if (file.words === "Two." && !isMended) throw new Failure("quota", "HTTP 402");
      return { text: file.words, losses: [] };
    });
    const { messageId } = await world.understand([media("audio", { parts: ["One.", "Two."] })]);
    isMended = true;
    expect((await retry(world, messageId)).reads).toEqual(["Two."]);
  });

  test("keeps what was read before a retry that got nowhere", async () => {
    let isMended = false;
    const world = worldWith(async (_, { file, onPause }) => {
      if (file.words !== "Two." || isMended) return;
      await onPause(600_000);
      throw new Failure("rateLimit", "HTTP 429");
    });
    const { messageId } = await world.understand([media("audio", { parts: ["One.", "Two."] })]);
    expect((await retry(world, messageId)).reads).toEqual([]);
    world.clock += 600_000;
    isMended = true;
    expect(await retry(world, messageId)).toMatchObject({ second: { transcript: "One. Two." }, reads: ["Two."] });
  });

  test("pays only for the attachment that failed", async () => {
    const { second, reads } = await retried([media("image", { words: "A dog." }), note("Two.")]);
    expect(second.attachments.map(({ text }) => text)).toEqual(["A dog.", "Two."]);
    expect(reads).toEqual(["Two."]);
  });

  test("keeps no part that is now cut differently", async () => {
    const { second } = await retried([media("audio", { parts: ["One.", "Two."] })], ({ objects }) => {
      const key = objects.keys().find((name) => name.startsWith("attachments/"));
      objects.set(key, media("audio", { parts: ["One. Two.", "End."] }));
    });
    expect(second.transcript).toBe("One. Two. End.");
  });
});
