import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { fixture, generate, voice } from "../support/fixtures.ts";

/** One vendor entry to a capability, so that every paid call is plain to count. Audio over 8 s is split. */
export const mediaConfig = (baseUrl) => ({
  tenants: { limited: { maxConcurrent: 1 } },
  tools: {
    media: {
      reuse: false,
      image: { ocr: "fallback", models: [{ provider: "openai", model: "eyes", baseUrl }] },
      audio: { localFallback: false, models: [{ provider: "openai", model: "ears", baseUrl, maxSeconds: 8 }] },
      video: { models: [{ provider: "google", model: "both", baseUrl }] },
    },
  },
});

/** Already what the decoder makes, which spares hundreds of runs a start of ffmpeg. */
export const speech = async (seconds) =>
  readFile(await generate(`plain-${seconds}.wav`, [...voice(seconds), "-ar", "16000", "-ac", "1", "-bitexact"]));

export const uploadSpeech = async ({ stack }, seconds = 3, metadata = undefined) =>
  stack.upload(`uploads/${randomUUID()}`, await speech(seconds), metadata);

export async function uploadPhotoWithPrint({ stack }) {
  const options = encodeURIComponent(JSON.stringify({ image: { ocr: "always" } }));
  await stack.upload(`uploads/${randomUUID()}`, await readFile(await fixture("photo.png")), {
    "mediabus-options": options,
  });
}

export async function sendAllThree({ stack }) {
  const files = [
    await readFile(await fixture("photo.png")),
    await speech(3),
    await readFile(await fixture("video.mp4")),
  ];
  const MediaPaths = files.map(() => `attachments/${randomUUID()}`);
  await Promise.all(MediaPaths.map((key, index) => stack.upload(key, files[index])));
  await stack.upload(`messages/${randomUUID()}`, JSON.stringify({ MediaPaths }));
}
