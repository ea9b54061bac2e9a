import { readFileSync } from "node:fs";
import { ensureTools } from "@mediabus/runtime/tools";
import { generate, mediaTools, synthetic, voice } from "../support/fixtures.ts";
import { startTestStack } from "../support/stack.ts";
import { startVendorServer } from "../support/vendor-server.ts";

// The peak memory of a worker's Node process while one large upload goes to a vendor on loopback. It needs Linux's /proc.

const mebibyte = 1024 * 1024;
const budget = 200 * mebibyte;

Object.assign(mediaTools, await ensureTools({ needs: ["ffmpeg"], progress: console.error }));

const recording = (mebibytes: number) =>
  generate("recording.wav", [...voice((mebibytes * mebibyte) / (48_000 * 4)), "-ar", "48000", "-ac", "2"]);

/** Grain keeps the encoder from making the file small, and `-fs` ends it just under the size. */
const video = (mebibytes: number) =>
  generate("video.mp4", [
    ...synthetic("testsrc2=s=320x240:r=30,noise=alls=60:allf=t"),
    ...["-preset", "ultrafast", "-qp", "12", "-fs", `${Math.round((mebibytes - 0.3) * mebibyte)}`],
  ]);

const cases = [
  { what: "Voice note", capability: "audio", provider: "openai", route: "multipart", file: () => recording(0.5) },
  { what: "Recording", capability: "audio", provider: "openai", route: "multipart", file: () => recording(19) },
  { what: "Recording", capability: "audio", provider: "google", route: "base64 in JSON", file: () => recording(13) },
  { what: "Video", capability: "video", provider: "google", route: "Files API", file: () => video(50) },
];

/** On a stack of its own, so that the worker's peak is this upload's. */
async function peakBytes(capability: string, provider: string, content: Buffer) {
  await using vendor = await startVendorServer();
  const media = { reuse: false, [capability]: { models: [{ provider, baseUrl: vendor.url }] } };
  await using stack = await startTestStack({ config: { tools: { media } }, workerConcurrency: 1 });
  await stack.upload("uploads/large", content);
  const { detail } = await stack.nextEvent("Media Understood", { timeoutMs: 120_000 });

  const arrivedWhole = vendor.requests.some(({ body }) => body.length >= content.length);
  if (!arrivedWhole || !detail.attachments[0].model?.startsWith(provider)) {
    throw new Error(`The file did not reach ${provider} whole: ${JSON.stringify(detail.attachments)}`);
  }
  const [pid] = stack.processes(`${capability}-worker`);
  return Number(/VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) * 1024;
}

const inMebibytes = (bytes: number) => (bytes / mebibyte).toFixed(1);
console.log("| Upload | Size (MiB) | Sent to | Worker's peak (MiB) | To the voice note's | Under 200 MiB |");
console.log("|---|---:|---|---:|---:|---|");
let baseline: number;
for (const { what, capability, provider, route, file } of cases) {
  const content = readFileSync(await file());
  const peak = await peakBytes(capability, provider, content);
  baseline ??= peak;
  const ratio = `${(peak / baseline).toFixed(2)}x`;
  const cells = [what, inMebibytes(content.length), `${provider}, ${route}`, inMebibytes(peak), ratio];
  console.log(`| ${cells.join(" | ")} | ${peak < budget ? "yes" : "no"} |`);
}
