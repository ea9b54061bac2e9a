import { Failure } from "@mediabus/core/failure";
import { describe, expect, test } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

const read = (_, { words, reading }) => ({ text: words, ...reading });
const resultOf = async (file, config = {}, reader = read, readPrint = undefined) =>
  (await memoryWorld({ config, read: reader, readPrint }).understand([file])).attachments[0];
const saying = (...said) => ({
  words: said.map(([, text]) => text).join(" "),
  reading: { segments: said.map(([start, text]) => ({ start, end: start + 1, text })) },
});
const damage = { code: "damaged", message: "The recording is cut short." };
const cutShort = [{ ...damage, advice: "Send it again." }];
const saysSo = { partial: true, losses: [damage], warnings: ["The recording is cut short. Send it again."] };

test.for([
  ["a damaged end", media("audio", { words: "Hi.", losses: cutShort })],
  ["a video's damaged sound", media("video", { frames: "A dog.", sound: { words: "Hi.", losses: cutShort } })],
  ["an entry's own loss", media("audio", { words: "Hi.", reading: { losses: cutShort } })],
  ["a loss in one voice", media("audio", { voices: [saying([0, "A."]), { ...saying([1, "B."]), losses: cutShort }] })],
])("%s makes a result partial", async ([, file]) => {
  expect(await resultOf(file, { video: { maxBytes: 1 } })).toMatchObject({ outcome: "ok", ...saysSo });
});

test.for([
  ["a video's sound", media("video", { frames: "A dog.", sound: { losses: cutShort } })],
  ["a voice", media("audio", { voices: [{ words: "A." }, { losses: cutShort }] })],
])("damage to %s makes a result partial, also where the rest of it holds no speech", async ([, file]) => {
  const reader = (_, { words }) => {
    if (!words) throw new Failure("noSpeech", "No speech was heard.");
    return { text: words };
  };
  expect(await resultOf(file, { video: { maxBytes: 1 } }, reader)).toMatchObject(saysSo);
});

test.for([
  [media("image", { words: "A dog runs far." }), "The description was cut at 9 of its 15 characters."],
  [media("video", { frames: "A dog runs far." }), "The description was cut at 9 of its 15 characters."],
  [media("audio", { words: "See you all at noon." }), "The transcript was cut at 9 of its 20 characters."],
  [media("audio", { parts: ["See you all", "at noon."] }), "The transcript was cut at 9 of its 20 characters."],
  [media("document", { words: "See you all at noon." }), "The text was cut at 9 of its 20 characters."],
])("a text that is cut at maxChars is partial, and says how long it was (%#)", async ([file, message]) => {
  const config = {
    image: { maxChars: 12 },
    audio: { maxChars: 9, maxSeconds: 150 },
    video: { maxChars: 9, maxBytes: 1 },
    document: { maxChars: 9 },
  };
  const result = await resultOf(file, JSON.parse(file).kind === "image" ? { image: { maxChars: 9 } } : config);
  expect(result).toMatchObject({
    partial: true,
    losses: [{ code: "cut", message }],
    warnings: [`${message} Raise maxChars to get all of it.`],
  });
});

test("a cut text claims no length where more of it is missing", async () => {
  const file = media("audio", { words: "See you all at noon.", losses: cutShort });
  const { losses } = await resultOf(file, { audio: { maxChars: 9 } });
  expect(losses).toEqual([damage, { code: "cut", message: "The transcript was cut at 9 characters." }]);
});

test("a loss in a part is placed on the whole recording's clock", async () => {
  const losses = [{ code: "unreadSound", message: "Some speech was not read.", start: 30 }];
  const reader = (_, { words }) => ({ text: words, losses: words === "Two." ? losses : [] });
  const result = await resultOf(media("audio", { parts: ["One.", "Two."] }), { audio: { maxSeconds: 150 } }, reader);
  expect(result.losses).toEqual([
    { code: "unreadSound", message: "Some speech was not read (2:10 to 3:20).", start: 130, end: 200 },
  ]);
});

describe("a recording with several voices", () => {
  const call = media("audio", { voices: [saying([1, "Hi."], [2, "Fine?"]), saying([0, "Hello?"], [3, "Yes."])] });

  test("is merged by time", async () => {
    const { text, segments } = await resultOf(call);
    expect(text).toBe("Hello? Hi. Fine? Yes.");
    expect(segments.map(({ speaker }) => speaker)).toEqual(Array(4).fill(undefined));
  });

  test("says that its turns are out of order where there are no times to merge by", async () => {
    const { text, losses } = await resultOf(media("audio", { voices: [{ words: "Hi. Fine?" }, { words: "Yes." }] }));
    expect([text, losses]).toMatchObject(["Hi. Fine? Yes.", [{ code: "doubtful" }]]);
    expect((await resultOf(call)).losses).toBeUndefined();
  });

  test("has a speaker for each, in order of first speech, with no model of ours", async () => {
    const { text, segments, warnings } = await resultOf(call, { audio: { speakers: true, localSpeakers: false } });
    expect(text).toBe("Speaker 1: Hello?\nSpeaker 2: Hi. Fine?\nSpeaker 1: Yes.");
    expect([segments.map(({ speaker }) => speaker).join(), warnings]).toEqual(["1,2,2,1", undefined]);
  });
});

test("words are given only if asked for, and on the recording's clock", async () => {
  const word = { start: 1, end: 2, text: "Hi." };
  const timed = () => ({ text: "Hi.", segments: [{ ...word, words: [word] }] });
  const recording = media("audio", { parts: Array(7).fill("") });
  expect((await resultOf(recording, {}, timed)).segments[1]).toEqual({ ...word, start: 101, end: 102 });
  expect((await resultOf(recording, { audio: { words: true, maxSeconds: 150 } }, timed)).segments[1].words).toEqual([
    { ...word, start: 101, end: 102 },
  ]);
});

describe("a document", () => {
  const long = media("document", { ranges: [1, 3, 5].map((first) => ({ first, last: first + 1 })) });
  const byRange = ({ pages: { first, last } }) => {
    if (first === 3) throw new Failure("timeout", "No result.");
    const pages = [
      { page: first, offset: 0, source: "ocr" },
      { page: last, offset: 4, source: "text" },
    ];
    return { text: `p${first}\n\np${last}`, pageCount: 6, pages };
  };
  const config = { document: { models: [{ type: "engine", id: "document" }] } };

  test("in parts ends where one of them is cut, and claims no length", async () => {
    const losses = [{ code: "cut", message: "The text is cut after 2 characters." }];
    const reader = ({ pages: { first } }) => ({ text: `p${first}`, losses: first > 1 ? losses : [] });
    expect(await resultOf(long, config, reader)).toMatchObject({
      text: "p1\n\np3",
      losses: [{ message: "The text ends early." }],
    });
  });

  test("in parts is joined, with its pages' offsets and a mark for what went unread", async () => {
    const result = await resultOf(long, config, byRange);
    expect(result).toMatchObject({
      kind: "document",
      text: "p1\n\np2\n\n[pages 3-4 unread]\n\np5\n\np6",
      pageCount: 6,
      partial: true,
    });
    expect(result.pages.map(({ offset }) => result.text.slice(offset, offset + 2))).toEqual(["p1", "p2", "p5", "p6"]);
    expect(result.losses).toEqual([
      { code: "unreadPages", message: "Its pages 3 to 4 went unread: time ran out.", pages: [3, 4] },
    ]);
  });
});

test.for([
  [{}, undefined],
  [{ sound: { words: "Hi." } }, true],
])("with audio disabled, a video is partial only if it has sound (%j)", async ([sound, partial]) => {
  const config = { audio: { enabled: false }, video: { maxBytes: 1 } };
  const result = await resultOf(media("video", { frames: "A dog.", ...sound }), config);
  expect([result.text, result.partial]).toEqual(["A dog.", partial]);
});

describe("the text in a picture", () => {
  const ocr = { engine: "test", text: "TOTAL ".repeat(200).trim(), lines: [] };
  const reader = ({ type, kind, settings }) => {
    if (type !== "engine") return { text: "A vendor's words." };
    if (kind === "audio") return { text: "Hi." };
    return { text: settings.caption ? "A receipt." : "", ocr: settings.ocr ? ocr : undefined };
  };
  const models = [{ type: "engine", id: "picture" }];

  test.for([
    [{ models }, `A receipt.\n\nText in the image:\n${ocr.text}`],
    [{ models, localCaption: false }, `Text in the image:\n${ocr.text}`],
    [{ models, ocr: "never" }, "A receipt."],
    [{ ocr: "fallback" }, "A vendor's words."],
    [{ localFallback: false }, "A vendor's words."],
    [{}, `A vendor's words.\n\nText in the image:\n${ocr.text}`],
  ])("follows the caption, past the default maxChars, under %j", async ([image, text]) => {
    const result = await resultOf(media("image"), { image }, reader, reader);
    expect([result.text, result.partial]).toEqual([text, undefined]);
  });

  test("is cut only by a maxChars that the user set", async () => {
    const result = await resultOf(media("image"), { image: { models, maxChars: 36 } }, reader, reader);
    expect(result).toMatchObject({ text: "A receipt.\n\nText in the image:\nTOTAL", ocr, partial: true });
  });

  test("is read from a video's screens, once", async () => {
    const result = await resultOf(
      media("video", { sound: {} }),
      { image: { models }, audio: { preferredModel: "engine:speech" }, video: { maxBytes: 1 } },
      reader,
      reader,
    );
    expect(result).toMatchObject({ text: `A receipt.\nSpeech: Hi.\n\nText on screen:\n${ocr.text}`, ocr });
  });

  test("is all that a video gives, and whole, with localCaption off", async () => {
    const config = { image: { models, localCaption: false }, video: { maxBytes: 1 } };
    const result = await resultOf(media("video"), config, reader, reader);
    expect([result.text, result.partial]).toEqual([`Text on screen:\n${ocr.text}`, undefined]);
  });
});

test.for([
  [undefined, true],
  [["A smaller model stood in."], undefined],
])("an engine's reading is reused unless it came with a notice (%j)", async ([notices, cached]) => {
  const world = memoryWorld({ config: { audio: { preferredModel: "engine:speech" } }, read });
  const file = media("audio", { words: "Hi.", reading: { notices } });
  await world.understand([file]);
  expect((await world.understand([file])).attachments[0].cached).toBe(cached);
});
