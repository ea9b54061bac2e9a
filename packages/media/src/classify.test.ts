import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fixture, generate, moving, voice } from "../../../test/support/fixtures.ts";
import { needShared, sharedPath } from "../../../test/support/shared.ts";
import { classify } from "./classify.ts";
import { fileSource } from "./file-source.ts";

async function classifyBytes(content) {
  const bytes = Buffer.from(content);
  const reads = [];
  const read = async (start, end) => {
    expect(start < end && end <= bytes.length, "S3 refuses any other range").toBe(true);
    reads.push(end - start);
    return bytes.subarray(start, end);
  };
  return { ...(await classify({ bytes: bytes.length, read })), reads };
}

const classifyFile = async (path) => classifyBytes(await readFile(path));

describe("in one read", () => {
  test.for([
    ["voice.ogg", "audio/ogg"],
    ["voice.mp3", "audio/mpeg"],
    ["voice.m4a", "audio/mp4"],
    ["voice.aac", "audio/aac"],
    ["voice.wav", "audio/wav"],
    ["voice.caf", "audio/x-caf"],
    ["voice.wma", "audio/x-ms-wma"],
    ["voice.mp4", "audio/mp4"],
    ["voice-fragmented.mp4", "audio/mp4"],
    ["voice.webm", "audio/webm"],
    ["voice.3gp", "audio/3gpp"],
    ["photo.jpg", "image/jpeg"],
    ["photo.tiff", "image/tiff"],
    ["animation.webp", "image/webp"],
    ["video.mp4", "video/mp4"],
    ["video.mov", "video/quicktime"],
    ["video.wmv", "video/x-ms-wmv"],
    ["video.ts", "video/mp2t"],
    ["sticker.webm", "video/webm"],
  ])("%s is %s", async ([name, contentType]) => {
    const { reads, ...classification } = await classifyFile(await fixture(name));
    expect(classification).toEqual({ contentType, kind: contentType.split("/")[0] });
    expect(reads).toHaveLength(1);
  });
});

test.for([
  ["amr-nb.amr", "audio/amr"],
  ["audio-only-amr.3gp", "audio/3gpp"],
  ["iphone-voice-memo.m4a", "audio/mp4"],
  ["derived/voice-audio-only-moov-last.mp4", "audio/mp4"],
  ["derived/voice-no-duration.webm", "audio/webm"],
  ["galaxy-s24-200mp.heic", "image/heic"],
  ["multi-image.heic", "image/heic"],
  ["chrome-mediarecorder.webm", "video/webm"],
  ["iphonex-h264.mov", "video/quicktime"],
  ["video-only-h263.3gp", "video/3gpp"],
])("the real %s is %s, in at most two small reads", async ([name, contentType], context) => {
  needShared(context);
  const { reads, ...classification } = await classifyFile(sharedPath("media/formats", name));
  expect(classification).toEqual({ contentType, kind: contentType.split("/")[0] });
  expect(reads.length).toBeLessThanOrEqual(2);
  expect(Math.max(...reads)).toBeLessThanOrEqual(131_072);
});

test.for(["mp4", "mp3", "flac"])("cover art does not make a video of a song in %s", async (extension) => {
  const cover = ["-i", await fixture("photo.jpg"), "-map", "0", "-map", "1", "-c:v", "copy"];
  const song = await generate(`song.${extension}`, [...voice(), ...cover, "-disposition:v", "attached_pic"]);
  expect((await classify(await fileSource(song))).kind).toBe("audio");
});

test("a WMV whose sound comes first is a video", async () => {
  const path = await generate("a.wmv", [...voice(1), ...moving(1), "-map", "0", "-map", "1"]);
  expect((await classifyFile(path)).kind).toBe("video");
});

test("AAC behind a large ID3 tag is not taken for MP3", async () => {
  const tag = Buffer.concat([Buffer.from("ID3\x04\0\0\0\x10\0\0"), Buffer.alloc(0x10 << 14)]);
  const tagged = Buffer.concat([tag, await readFile(await fixture("voice.aac"))]);
  expect((await classifyBytes(tagged)).contentType).toBe("audio/aac");
});

test.for([
  ["mp3", 44_100, "audio/mpeg"],
  ["mp3", 16_000, "audio/mpeg"],
  ["mp3", 8000, "audio/mpeg"],
  ["aac", 16_000, "audio/aac"],
])("untagged %s at %i Hz may start inside a frame, or with padding", async ([extension, rate, contentType]) => {
  const untagged = extension === "mp3" ? ["-id3v2_version", "0"] : [];
  const sound = await readFile(await generate(`bare.${extension}`, [...voice(), "-ar", `${rate}`, ...untagged]));
  for (const bytes of [sound.subarray(333), Buffer.concat([Buffer.alloc(400), sound])]) {
    expect(await classifyBytes(bytes)).toMatchObject({ contentType, kind: "audio" });
  }
});

test("random bytes are not taken for frames of sound", async () => {
  for (let seed = 0; seed < 100; seed++) {
    const noise = createHash("shake128", { outputLength: 65_536 }).update(`${seed}`).digest().fill(1, 0, 16);
    expect((await classifyBytes(noise)).kind).toBeUndefined();
  }
});

test("an Ogg file that starts with pages of text is still audio", async () => {
  const wordy = await generate("wordy.ogg", [...voice(), "-metadata", `comment=${"words ".repeat(2000)}`]);
  expect((await classifyFile(wordy)).kind).toBe("audio");
});

test("an MP4 cut off before its index stays media, so that its decoder can name the damage", async () => {
  const cut = async (name) => classifyBytes((await readFile(await fixture(name))).subarray(0, 5000));
  expect((await cut("video.mp4")).kind).toBe("video");
  expect((await cut("voice.m4a")).kind).toBe("audio");
});

test("a store's outage is not taken for a damaged file", async () => {
  const source = await fileSource(await generate("long.mp4", voice(30)));
  const read = (start, end) => (start === 0 ? source.read(start, end) : Promise.reject(new Error("SlowDown")));
  await expect(classify({ bytes: source.bytes, read })).rejects.toThrow("SlowDown");
});

test.for([
  ["nothing", "", "application/octet-stream"],
  ["binary junk", "Dear all,\x01\x02\x03 see you at noon.", "application/octet-stream"],
  ["an archive", gzipSync("some notes"), "application/gzip"],
  ["a vector sticker", gzipSync('{"tgs":1,"v":"5.5.2","fr":60,"layers":[]}'), "application/x-tgsticker"],
])("%s has no kind", async ([, content, contentType]) => {
  const { reads, ...classification } = await classifyBytes(content);
  expect(classification).toEqual({ contentType });
});

test("damage anywhere in a file gives an answer, in a bounded number of reads", async () => {
  const names = ["video.mp4", "voice.webm", "voice.mp3", "voice-fragmented.mp4"];
  const files = await Promise.all(names.map(async (name) => readFile(await fixture(name))));
  const edits = fc.array(fc.tuple(fc.integer({ min: -1500, max: 600 }), fc.nat(255)), { maxLength: 20 });
  const property = fc.asyncProperty(fc.constantFrom(...files), edits, fc.nat(40_000), async (file, changes, length) => {
    const damaged = Buffer.from(file);
    for (const [offset, value] of changes) damaged[(offset + damaged.length) % damaged.length] = value;
    expect((await classifyBytes(damaged.subarray(0, length))).reads.length).toBeLessThanOrEqual(17);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.for([
  ["mulaw.wav", "audio", ["-f", "lavfi", "-i", "sine=300:r=8000:d=9", "-c:a", "pcm_mulaw"]],
  ["alaw.wav", "audio", ["-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono:d=9", "-c:a", "pcm_alaw"]],
  ["bytes.wav", "audio", ["-f", "lavfi", "-i", "sine=300:r=8000:d=9", "-c:a", "pcm_u8"]],
  ["mulaw.caf", "audio", ["-f", "lavfi", "-i", "sine=300:r=8000:d=9", "-c:a", "pcm_mulaw"]],
  ["grey.bmp", "image", ["-f", "lavfi", "-i", "color=0x606060:s=400x400", "-frames:v", "1"]],
  [
    "grey.tiff",
    "image",
    ["-f", "lavfi", "-i", "color=0x606060:s=400x400", "-frames:v", "1", "-pix_fmt", "gray", "-compression_algo", "raw"],
  ],
])("%s is no text, though its samples are all printable", async ([name, kind, args]) => {
  expect((await classify(await fileSource(await generate(name, args)))).kind).toBe(kind);
});
