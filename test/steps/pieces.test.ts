import { Failure } from "@mediabus/core/failure";
import { describe, expect, test } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

const recording = (...parts) => media("audio", { parts });
const audio = { localFallback: false, models: [{ provider: "groq", maxSeconds: 150 }] };
const timed = (_, { words }) => {
  if (words === "lost") throw new Failure("badRequest", "HTTP 400");
  if (words === "music") throw new Failure("noSpeech", "No speech.");
  return { text: words, language: "de", segments: [{ start: 1, end: 2.5, text: words }] };
};

describe("a long recording", () => {
  test("is joined in order, whatever order its parts end in, in the language of the first", async () => {
    const world = memoryWorld({ config: { audio }, read: timed });
    world.send([recording("Eins.", "Zwei.", "Drei.")]);
    for (let step = 0; step < 3; step++) await world.deliver(world.deliveries.shift());
    world.deliveries.reverse();
    const [attachment] = (await world.drain()).attachments;

    expect(world.reads.map(({ words, language }) => [words, language])).toEqual([
      ["Eins.", undefined],
      ["Drei.", "de"],
      ["Zwei.", "de"],
    ]);
    expect(attachment).toMatchObject({ text: "Eins. Zwei. Drei.", language: "de", durationSeconds: 300 });
    expect(attachment.attempts.map(({ part }) => part)).toEqual([1, 2, 3]);
    expect(attachment.segments.map(({ start }) => start)).toEqual([1, 101, 201]);
    expect(world.objects.get(attachment.subtitles.srt)).toContain("00:03:21,000 --> 00:03:22,500\nDrei.");
    expect(world.objects.get(attachment.subtitles.vtt)).toMatch(/^WEBVTT/);
  });

  test("marks a part that failed as a gap, but not one without speech", async () => {
    const event = await memoryWorld({ config: { audio }, read: timed }).understand([
      recording("Eins.", "lost", "music", "Vier."),
    ]);
    expect(event.transcript).toBe("Eins. [gap 00:01:40-00:03:20] Vier.");
    expect(event.attachments[0].gaps).toEqual([{ start: 100, end: 200, reason: "badRequest" }]);
  });

  test("does not impose a language that its first part only guessed", async () => {
    const read = (entry, file) => ({ ...timed(entry, file), ...(file.words === "La." && guess) });
    const guess = { language: "si", isLanguageGuess: true };
    const world = memoryWorld({ config: { audio }, read });
    const event = await world.understand([recording("La.", "Eins, zwei.")]);
    expect(world.reads.map(({ language }) => language)).toEqual([undefined, undefined]);
    expect(event.attachments[0].language).toBe("de");
  });

  test("loses only the parts that met an outage of its one vendor", async () => {
    const read = (_, { words }) => {
      if (words === "down") throw new Failure("unavailable", "HTTP 503");
      return { text: words };
    };
    const parts = recording("down", "down", "down", "Vier.", "Fünf.");
    const event = await memoryWorld({ config: { audio }, read }).understand([parts]);
    expect(event.attachments[0].gaps).toHaveLength(3);
    expect(event.transcript).toMatch(/\] Vier\. Fünf\.$/);
  });

  test("fails with the reason of its parts if none was read", async () => {
    const event = await memoryWorld({ config: { audio }, read: timed }).understand([recording("music", "lost")]);
    expect(event.attachments[0]).toMatchObject({ outcome: "failed", reason: "badRequest" });
  });

  test("delivers at the deadline what was read by then", async () => {
    const world = memoryWorld({ config: { audio, deadlineSeconds: 60 }, read: timed });
    world.send([recording("Eins.", "Zwei.")]);
    for (let step = 0; step < 3; step++) await world.deliver(world.deliveries.shift());
    world.clock += 61_000;
    await world.sweep();
    const [attachment] = (await world.drain()).attachments;
    expect(attachment).toMatchObject({ text: "Eins. [gap 00:01:40-00:03:20]", gaps: [{ reason: "deadline" }] });
    expect(world.reads).toHaveLength(1);
  });

  test("is split only for the entry that needs it, and its parts keep to maxBytes of the whole", async () => {
    const models = [
      { provider: "openai", model: "whole", maxSeconds: 1000 },
      { provider: "groq", model: "short", maxSeconds: 150 },
      { provider: "google", model: "small", maxBytes: 4000 },
    ];
    const read = (entry, { words }) => {
      if (entry.type !== "engine") throw new Failure("auth", "HTTP 401");
      return { text: words };
    };
    const event = await memoryWorld({ config: { audio: { models } }, read }).understand([
      media("audio", { parts: ["One.", "Two."], bytes: 5000 }),
    ]);
    const ofPart = ["groq/short auth", "google/small maxBytes", "parakeet ok"];
    expect(event.attachments[0].attempts.map(({ model, reason = "ok" }) => `${model} ${reason}`)).toEqual([
      "openai/whole auth",
      ...ofPart,
      ...ofPart,
    ]);
  });
});

describe("a video that no video entry reads", () => {
  const video = (sound = { words: "Look at this." }) => media("video", { frames: "A dog runs.", sound });
  const read = (entry, { words }) => {
    if (entry.kind === "video") throw new Failure("quota", "HTTP 429");
    return { text: words };
  };
  const understand = async (config, file = video()) => {
    const world = memoryWorld({ config, read });
    return { ...(await world.understand([file], { ChatType: "group" })).attachments[0], reads: world.reads };
  };

  test("is described from its frames and its sound", async () => {
    const { text, transcript, attempts, reads } = await understand({ video: { prompt: "What happens?" } });
    expect(text).toBe("A dog runs.\nSpeech: Look at this.");
    expect(transcript).toBe("Look at this.");
    expect(attempts.map(({ route, outcome }) => [route, outcome])).toEqual([
      [undefined, "failed"],
      ["frames", "ok"],
      ["sound", "ok"],
      ["frames", "failed"],
    ]);
    expect(reads[1].prompt).toMatch(
      /^This picture is a grid of 4 frames .* not the grid\. What happens\? Respond in at most 500 characters\.$/,
    );
  });

  test("tells our engine the shape of its sheet of frames", async () => {
    const { reads } = await understand({ image: { models: [{ type: "engine", id: "picture" }] } });
    expect(reads.find(({ model }) => model === "picture").sheet).toMatchObject({ columns: 2, times: [0, 2, 4, 6] });
  });

  test("keeps both halves within maxChars, and a long soundtrack whole in its transcript", async () => {
    const parts = ["one ".repeat(200).trim(), "two"];
    const { text, transcript } = await understand({ audio, video: { maxChars: 40 } }, video({ parts }));
    expect(text).toBe("A dog runs.\nSpeech: one one one one one");
    expect(transcript).toBe(parts.join(" "));
  });

  test("says why a half went unread", async () => {
    const { warnings } = await understand({ image: { enabled: false } });
    expect(warnings).toEqual([expect.stringMatching(/^Its frames went unread: .* \(disabled\)/)]);
  });

  test("has its sound read in the language that is set for video", async () => {
    const { reads } = await understand({ audio, video: { language: "de" } }, video({ parts: ["Eins.", "Zwei."] }));
    expect(reads.slice(-2).map(({ language }) => language)).toEqual(["de", "de"]);
  });

  test.for([
    [{ image: { enabled: false } }, "Speech: Look at this."],
    [{ audio: { scope: { rules: [{ action: "deny", match: { chatType: "group" } }] } } }, "A dog runs."],
    [{ video: { fallback: false } }, undefined],
    [{ image: { enabled: false }, audio: { enabled: false } }, undefined],
  ])("uses only what %j allows", async ([config, expected]) => {
    const { text, reason } = await understand(config);
    expect([text, reason]).toEqual([expected, expected ? undefined : "quota"]);
  });
});
