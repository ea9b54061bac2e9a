import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { orFailure } from "@mediabus/core/failure";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";
import { fileTypeFromBuffer } from "file-type";
import { expect, test } from "vitest";
import { generate, localFile, mediaTools, synthetic } from "../../../test/support/fixtures.ts";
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
