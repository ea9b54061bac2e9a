import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { fixture, generate, localFile, scratchWorkspace, voice } from "../../../../test/support/fixtures.ts";
import { decodeAudio } from "./decode.ts";
import { prepareAudio } from "./prepare.ts";

const usual = { types: ["ogg", "mpeg", "mp4", "wav", "flac", "webm"].map((type) => `audio/${type}`), maxBytes: 25e6 };

/** Prepares a file that is saved under a misleading name, and listens to the result. */
async function prepare(path, accepted = {}) {
  await using workspace = await scratchWorkspace();
  const source = await workspace.save(await readFile(path), "note.oga");
  const file = await prepareAudio(await decodeAudio(source, workspace), { ...usual, ...accepted }, workspace);
  const heard = await decodeAudio(await localFile(file.path), workspace);
  expect(heard).toMatchObject({ hasSpeech: true, cancelsInMono: false, source: { contentType: file.contentType } });
  return { ...file, codec: heard.codec, untouched: file.path === source.path };
}

test.for([
  ["voice.ogg", "audio.ogg"],
  ["voice.mp3", "audio.mp3"],
  ["voice.mp4", "audio.m4a"],
  ["voice.webm", "audio.webm"],
])("passes %s on untouched, as %s", async ([name, filename]) => {
  expect(await prepare(await fixture(name))).toMatchObject({ filename, untouched: true, converted: false });
});

test.for([
  ["voice.aac", usual.types, "audio.m4a", "aac"],
  ["voice.webm", ["audio/ogg", "audio/wav"], "audio.ogg", "opus"],
])("repackages %s without encoding it again", async ([name, types, filename, codec]) => {
  expect(await prepare(await fixture(name), { types })).toMatchObject({ filename, codec, converted: false });
});

test.for([
  ["a container that the vendor lacks", () => fixture("voice.caf"), {}],
  ["a rare codec in a common container", () => generate("alac.m4a", [...voice(), "-c:a", "alac"]), {}],
  ["AAC for a vendor without it", () => fixture("voice.m4a"), { types: ["audio/ogg", "audio/wav"] }],
  ["Safari's fragmented MP4", () => fixture("voice-fragmented.mp4"), {}],
  ["opposite phase", () => generate("opposed.flac", [...voice(), "-af", "pan=stereo|c0=c0|c1=-1*c0"]), {}],
  ["what the vendor has just refused", () => fixture("voice.ogg"), { convert: true }],
])("converts %s", async ([, make, accepted]) => {
  expect(await prepare(await make(), accepted)).toMatchObject({ filename: "audio.wav", converted: true });
});

test.for([60_000, 20_000, 11_000])("compresses a WAV to fit %i bytes", async (maxBytes) => {
  expect((await prepare(await fixture("voice.wav"), { maxBytes })).bytes).toBeLessThanOrEqual(maxBytes);
});

test("says so when nothing fits", async () => {
  await expect(prepare(await fixture("voice.wav"), { maxBytes: 1000 })).rejects.toMatchObject({ reason: "tooLarge" });
});

test("RF64 is repackaged as plain WAV", async () => {
  const path = await generate("wide.wav", [...voice(), "-rf64", "always"]);
  expect(await prepare(path)).toMatchObject({ filename: "audio.wav", untouched: false, converted: false });
});
