import { toSrt } from "@mediabus/core/result/subtitles";
import { expect, test } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

// Here a word's first letter says who speaks it.

function timed(text: string, speaker?: string, start = 0) {
  const words = text
    .split(" ")
    .map((word, at) => ({ start: start + at, end: start + at + 1, text: word.replace(/\W/g, "") }));
  return { start, end: start + words.length, text, words, speaker };
}
const saying = (_, { words }) => ({ text: words, segments: [timed(words)] });

async function resultOf(file, { audio = {}, read = saying, speakersFault = undefined } = {}) {
  const config = { audio: { speakers: true, maxSeconds: 150, ...audio }, video: { maxBytes: 1 } };
  const world = Object.assign(memoryWorld({ config, read }), { speakersFault });
  return { ...(await world.understand([file])).attachments[0], world };
}

test("a turn changes between two words of a segment, and keeps the text's punctuation", async () => {
  const { text, segments, world } = await resultOf(media("audio", { words: 'Ann asks: "Bob, Bea?" And?' }), {
    audio: { speakerCount: 2 },
  });
  expect(text).toBe('Speaker 1: Ann\nSpeaker 2: asks:\nSpeaker 3: "Bob,\nSpeaker 4: Bea?"\nSpeaker 1: And?');
  expect(segments.map(({ start, end }) => [start, end])).toEqual([
    [0, 1],
    [1, 2],
    [2, 3],
    [3, 4],
    [4, 5],
  ]);
  expect(world.listenings).toMatchObject([{ count: 2 }]);
});

test("numbers hold across parts, since one job hears all their words", async () => {
  const { text, world, warnings } = await resultOf(media("audio", { parts: ["Ann Bob", "Bea Cy", "Al"] }));
  expect([text, warnings]).toEqual(["Speaker 1: Ann\nSpeaker 2: Bob Bea\nSpeaker 3: Cy\nSpeaker 1: Al", undefined]);
  expect(world.listenings.map(({ words }) => words.map(({ start }) => start))).toEqual([[0, 1, 100, 101, 200]]);
});

test("a video's sound has its speakers", async () => {
  const { transcript } = await resultOf(media("video", { frames: "A dog.", sound: { words: "Ann Bob" } }));
  expect(transcript).toBe("Speaker 1: Ann\nSpeaker 2: Bob");
});

const labelling = (_, { words }) => ({
  text: words,
  segments: words.split(" ").map((word, at) => timed(word, `S${at}`, at)),
});

test("a vendor's own speakers are kept, with no work of ours", async () => {
  const { text, world } = await resultOf(media("audio", { words: "Ann Al" }), { read: labelling });
  expect([text, world.listenings]).toEqual(["Speaker 1: Ann\nSpeaker 2: Al", []]);
});

test("a vendor's speakers are matched across parts, and two of one part stay two", async () => {
  const { segments } = await resultOf(media("audio", { parts: ["Ann Bob", "Bea Al", "Abe Amy"] }), { read: labelling });
  expect(segments.map(({ speaker }) => speaker).join()).toBe("1,2,2,1,1,3");
});

test.for([
  ["with no model", { speakersFault: "noModel" }, /not known who says what: the model .* is missing/],
  ["with no times", { read: (_, { words }) => ({ text: words }) }, /came with no times/],
])("%s the transcript comes, and a loss says why it has no speakers", async ([, setting, why]) => {
  expect(await resultOf(media("audio", { words: "Ann Bob" }), setting)).toMatchObject({
    text: "Ann Bob",
    partial: true,
    losses: [{ code: "unknownSpeakers", message: expect.stringMatching(why) }],
  });
});

test.for([
  [media("audio", { words: "Hi." }), saying, /localSpeakers is off/],
  [media("audio", { parts: ["Ann", "Bob"] }), labelling, /may not mean the same person/],
])("with localSpeakers off there is a warning, and no more (%#)", async ([file, read, warning]) => {
  const { warnings, partial } = await resultOf(file, { audio: { localSpeakers: false }, read });
  expect([warnings, partial]).toEqual([[expect.stringMatching(warning)], undefined]);
});

test("subtitles name their speakers, in order of time where two speak at once", () => {
  const long = { ...timed("one two three four five six seven eight nine"), speaker: "1" };
  const lines = toSrt([long, timed("Yes", "2", 2)]).match(/^Speaker .*/gm);
  expect(lines).toEqual(["Speaker 1: one two three four five six seven", "Speaker 2: Yes", "Speaker 1: eight nine"]);
});
