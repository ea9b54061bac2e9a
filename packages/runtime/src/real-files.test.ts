import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { orFailure } from "@mediabus/core/failure";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";
import { fileTypeFromBuffer } from "file-type";
import { expect, test } from "vitest";
import { generate, localFile, mediaTools, synthetic } from "../../../test/support/fixtures.ts";
import { pixelsOf } from "../../../test/support/pictures.ts";
import { scratchFolder } from "../../../test/support/scratch-folder.ts";
import { hasShared, needShared, sharedPath } from "../../../test/support/shared.ts";
import { entryFor, messageFacts, readerWith } from "../../../test/support/vendor-reader.ts";
import { startVendorServer, type VendorRequest } from "../../../test/support/vendor-server.ts";

/** For each file extension that the vendors list, the codecs that they decode in it. */
const speech = { ogg: /opus|vorbis/, webm: /opus|vorbis/, wav: /pcm_s16le/, flac: /flac/, mp3: /mp3/ };
const acceptedAudio = { openai: { ...speech, m4a: /aac/ }, mistral: speech };
const geminiVideoTypes = ["video/mp4", "video/mov", "video/webm", "video/3gpp"];

/** From a file, since ffprobe may exit before it has read all of a pipe. */
function probe(bytes: Uint8Array, entries: string) {
  const path = join(scratchFolder(), "sent");
  writeFileSync(path, bytes);
  return execFileSync(mediaTools.ffprobePath, [
    "-v",
    "quiet",
    "-show_entries",
    entries,
    "-of",
    "csv=p=0",
    path,
  ]).toString();
}

const checks = {
  async audio(request: VendorRequest, provider: string) {
    const file = (await request.form()).get("file") as File;
    const bytes = Buffer.from(await file.bytes());
    const extension = file.name.replace("audio.", "");
    expect((await fileTypeFromBuffer(bytes)).ext.replace("opus", "ogg").replace("mp4", "m4a")).toBe(extension);
    expect(probe(bytes, "stream=codec_name")).toMatch(acceptedAudio[provider][extension]);
    expect(bytes.includes("moof"), "a fragmented MP4 is transcribed wrongly").toBe(false);
  },
  async image(request: VendorRequest) {
    const { media_type, data } = request.json().messages[0].content[0].source;
    const bytes = Buffer.from(data, "base64");
    expect((await fileTypeFromBuffer(bytes)).mime).toBe(media_type);
    expect(media_type).toMatch(/^image\/(jpeg|png)$/);
    expect(data.length).toBeLessThanOrEqual(5_000_000);
    expect(Math.max(...probe(bytes, "stream=width,height").match(/\d+/g).map(Number))).toBeLessThanOrEqual(8000);
    expect(bytes.includes("Exif")).toBe(false);
  },
  async video(request: VendorRequest) {
    const { mimeType, data } = request.json().contents[0].parts[0].inlineData;
    expect(geminiVideoTypes).toContain(mimeType);
    expect((await fileTypeFromBuffer(Buffer.from(data, "base64"))).mime.replace("quicktime", "mov")).toBe(mimeType);
  },
};
const strictest = { audio: Object.keys(acceptedAudio), image: ["anthropic"], video: ["google"] };

async function sendToVendors(path: string) {
  const { kind } = await classify(await fileSource(path));
  await using vendor = await startVendorServer();
  await using media = await readerWith().open(await localFile(path), kind);
  for (const provider of strictest[kind]) {
    const outcome = await orFailure(media.read(entryFor(kind, { provider, baseUrl: vendor.url }), messageFacts));
    if ("reason" in outcome) return { refusal: outcome.reason, requests: vendor.requests };
    await checks[kind](vendor.requests.at(-1), provider);
  }
  return { requests: vendor.requests };
}

const folder = sharedPath("media/formats");
const files = hasShared
  ? readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.includes("."))
  : ["a real file"];
const silent = ["iphone-voice-memo.m4a"];

test.for(files)("%s reaches the strictest vendors in a form that they take", async (name, { skip }) => {
  needShared({ skip });
  const { refusal } = await sendToVendors(`${folder}/${name}`);
  expect(refusal).toBe(silent.includes(basename(name)) ? "noSpeech" : undefined);
});

test.for(["voice.oga", "voice.opus"])("%s is sent unchanged, as audio.ogg", async (name, { skip }) => {
  needShared({ skip });
  const path = `${folder}/derived/${name}`;
  const file = (await (await sendToVendors(path)).requests[0].form()).get("file") as File;
  expect(file.name).toBe("audio.ogg");
  expect(readFileSync(path).equals(await file.bytes())).toBe(true);
});

test.for([
  ["tall.png", [...synthetic("testsrc2=s=1440x8570"), "-frames:v", "1"]],
  ["heavy.jpg", [...synthetic("color=gray:s=2400x2000,noise=alls=100"), "-frames:v", "1", "-q:v", "1"]],
  ["mp4-named.ogg", [...synthetic("sine=d=2,tremolo=f=2:d=1,volume=4"), "-c:a", "aac", "-f", "mp4"]],
] as const)("%s is made to fit", async ([name, args]) => {
  expect((await sendToVendors(await generate(name, [...args]))).refusal).toBeUndefined();
});

/** The file in the last request, as a vendor that takes its kind got it. */
async function sentFile(path: string) {
  const body = (await sendToVendors(path)).requests.at(-1).json();
  const sent = join(scratchFolder(), "sent");
  writeFileSync(sent, body.messages?.[0].content[0].source.data ?? body.contents[0].parts[0].inlineData.data, "base64");
  return sent;
}

const frameOf = async (path: string, seconds = 0) =>
  pixelsOf(await generate("frame.png", ["-i", path, "-vf", `fps=1,trim=start=${seconds}`, "-frames:v", "1"]));

test.for(["alpha.heic", "alpha.avif", "sticker.webm"])(
  "%s is sent as dark words on a light ground",
  async (name, { skip }) => {
    needShared({ skip });
    const sent = await sentFile(sharedPath("media/faults", name));
    const { data } = await (name.endsWith("webm") ? frameOf(sent) : pixelsOf(sent));
    const darkShare = data.filter((value) => value < 60).length / data.length;
    expect(darkShare).toBeGreaterThan(0.02);
    expect(darkShare).toBeLessThan(0.2);
  },
);

test("a screen recording's long-held frame is on the sheet, and fills its time for a vendor", async ({ skip }) => {
  needShared({ skip });
  const path = sharedPath("media/faults/vfr-error-screen.mp4");
  await using media = await readerWith().open(await localFile(path), "video");
  expect((await media.sampleFrames()).sheet.times.slice(0, 3)).toEqual([0, 0.2, 10.2]);
  expect(Number(probe(readFileSync(await sentFile(path)), "stream=nb_frames"))).toBeGreaterThan(50);
});

test.for(["iphone14-hevc-hdr-rotated.mov", "iphonex-h264.mov"])(
  "%s is sent upright, without its place",
  async (name, { skip }) => {
    needShared({ skip });
    const path = `${folder}/${name}`;
    expect(readFileSync(path, "latin1")).toContain("ISO6709");
    const sent = readFileSync(await sentFile(path));
    expect(sent.toString("latin1")).not.toMatch(/ISO6709|mebx/);
    const rotation = (bytes: Buffer) => probe(bytes, "stream_side_data=rotation").match(/-?\d+/)?.[0];
    expect(rotation(sent)).toBe(rotation(readFileSync(path)));
  },
);
