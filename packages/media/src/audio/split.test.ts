import { readFile } from "node:fs/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fixture, localFile, scratchWorkspace } from "../../../../test/support/fixtures.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { decodeAudio } from "./decode.ts";
import { spansBetweenPauses } from "./pauses.ts";
import { splitAudio } from "./split.ts";

const [loud, quiet] = [-20, -65];
const levels = (...stretches) => Float32Array.from(stretches.flat());
const pause = (seconds) => Array(Math.round(seconds * 50)).fill(quiet);
const word = (seconds) => Array(Math.round(seconds * 50)).fill(loud);
const talk = (seconds) => Array.from({ length: seconds }, () => [...word(0.8), ...pause(0.2)]).flat();
const inSeconds = (spans) => spans.map(({ start, end }) => [start / 50, end / 50]);

test("parts are valid WAV files that add up to the recording, sample for sample", async () => {
  await using workspace = await scratchWorkspace();
  const recording = await decodeAudio(await localFile(await fixture("long-voice.flac")), workspace);

  const parts = await splitAudio(recording, 1400, workspace);

  const sounds = await Promise.all(parts.map(async ({ path }) => (await readFile(path)).subarray(44)));
  expect(Buffer.concat(sounds).equals((await readFile(recording.wav.path)).subarray(44))).toBe(true);
  expect(parts.map((part) => Math.round(part.endSeconds - part.startSeconds))).toEqual([30, 120, 120, 30]);
  for (const part of parts) {
    const { durationSeconds, losses } = await decodeAudio(await localFile(part.path), workspace);
    expect([durationSeconds, losses]).toEqual([expect.closeTo(part.endSeconds - part.startSeconds), []]);
  }
});

test("the first part starts at the first speech, since it settles the language", () => {
  const [first] = inSeconds(spansBetweenPauses(levels(pause(55), talk(100)), 120));
  expect(first[0]).toBeGreaterThanOrEqual(53);
  expect(first[0]).toBeLessThan(55);
  expect(first[1] - first[0]).toBeGreaterThan(20);
});

test("parts without speech are left out", () => {
  const spans = inSeconds(spansBetweenPauses(levels(talk(25), pause(600), talk(10)), 120));
  expect([spans[0], spans.at(-1)[1]]).toEqual([[0, 30], 635]);
  expect(spans.reduce((total, [start, end]) => total + end - start, 0)).toBeLessThan(180);
});

test("a long pause is preferred to a gap inside a word", () => {
  const [first] = inSeconds(spansBetweenPauses(levels(word(22), pause(0.6), word(6), pause(0.06), word(20)), 120));
  expect(first[1]).toBeCloseTo(22.3, 0);
});

test("sound with no pause at all is still cut, and leaves no sliver", () => {
  expect(inSeconds(spansBetweenPauses(levels(word(150.1)), 120))).toEqual([
    [0, 30],
    [30, 148.1],
    [148.1, 150.1],
  ]);
});

test("every word is whole in exactly one part, and no part is too long", async () => {
  const phrase = fc.tuple(
    fc.integer({ min: 10, max: 150 }),
    fc.oneof(fc.integer({ min: 6, max: 60 }), fc.constant(3000)),
  );
  const phrases = fc.array(phrase, { minLength: 1, maxLength: 60, size: "max" });
  const property = fc.property(phrases, fc.integer({ min: 20, max: 200 }), (lengths, maxSeconds) => {
    const spans = spansBetweenPauses(
      levels(...lengths.flatMap(([on, off]) => [word(on / 50), pause(off / 50)])),
      maxSeconds,
    );
    let from = 0;
    for (const [on, off] of lengths) {
      expect(spans.filter(({ start, end }) => start <= from && from + on <= end)).toHaveLength(1);
      from += on + off;
    }
    expect(Math.max(...spans.map(({ start, end }) => end - start))).toBeLessThanOrEqual(Math.min(maxSeconds, 120) * 50);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("real speech is cut where it is far quieter than its words", async (context) => {
  needShared(context);
  await using workspace = await scratchWorkspace();
  const file = await localFile(sharedPath("media/speech/long-en-librispeech-10-speakers-joined.ogg"));
  const recording = await decodeAudio(file, workspace);

  const spans = spansBetweenPauses(recording.levels, 120);

  expect(spans).toHaveLength(8);
  for (const { start } of spans.slice(1)) {
    const loudest = (frames) => Math.max(...recording.levels.subarray(start - frames, start + frames));
    expect(loudest(3)).toBeLessThan(loudest(150) - 20);
  }
});
