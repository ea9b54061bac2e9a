// What a worker and all its programs hold at their peak, with each choice of models. infra/model-fit.ts is set from this.
// It needs Linux's /proc.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { toolVariable } from "@mediabus/core/tools";
import { ensureTools } from "@mediabus/runtime/tools";
import { packagePath } from "@mediabus/toolchain/package-path";
import { pdfOf, scanned } from "../support/documents/pdf.ts";
import { generate, mediaTools } from "../support/fixtures.ts";
import { ocrTools } from "../support/pp-ocr.ts";
import { startTestStack } from "../support/stack.ts";
import { printTable, sum } from "./report.ts";

Object.assign(mediaTools, await ensureTools({ needs: ["ffmpeg"], progress: console.error }));
const readers = await ocrTools();
const sign = packagePath("packages/cli/sample/sign.png");
// Parakeet lacks Persian, so the two call on every speech model.
const [english, persian] = ["english.ogg", "persian.ogg"].map((name) => packagePath("test/fixtures/speech", name));
const made = async (name: string, args: string[]) => readFileSync(await generate(name, args));
const still = ["-loop", "1", "-i", sign];
// Small print on twelve megapixels has the detector look at its closest.
const photo = await made("photo.jpg", [...still, "-vf", "scale=500:300,tile=8x4,pad=4000:3000", "-frames:v", "1"]);
const scan = pdfOf([await scanned(Array(20).fill("Please pay the whole of the amount by Friday"))]);
const film = await made("film.mp4", [...still, "-t", "4", "-r", "5", "-s", "1920x1080", "-pix_fmt", "yuv420p"]);
const minute = await made("minute.ogg", ["-stream_loop", "-1", "-i", english, "-t", "60"]);
// The second file meets the models that the first one loaded.
const files = {
  audio: [minute, readFileSync(persian)],
  image: [photo, photo],
  video: [film, film],
  document: [scan, scan],
};

/** The worker, the files and the models. A video's frames and screens go to the image worker. */
const cases = [
  ["audio", "audio", { speech: "auto" }],
  ["audio", "audio", { speech: "small" }],
  ["audio", "audio", { speech: "base" }],
  ["image", "image", { ocr: "pp-ocr", caption: true }],
  ["image", "image", { ocr: "pp-ocr" }],
  ["image", "image", { ocr: "tesseract" }],
  ["image", "video", { ocr: "pp-ocr", caption: true }],
  ["image", "video", { ocr: "pp-ocr" }],
  ["image", "video", { ocr: "tesseract" }],
  ["document", "document", { ocr: "pp-ocr" }],
  ["document", "document", { ocr: "tesseract" }],
  ["video", "video", { ocr: "tesseract" }],
] as const;

/** A process may end while it is being read. */
function procText(path: string) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function residentMebibytes(pid: number | string): number {
  const own = Number(/VmRSS:\s*(\d+)/.exec(procText(`/proc/${pid}/status`))?.[1] ?? 0) / 1024;
  const children = procText(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
  return own + sum(children.map(residentMebibytes));
}

const rows = [];
for (const [worker, kind, { speech = "base", ocr = "pp-ocr", caption = false }] of cases) {
  const names = ["tesseractPath", "ocrModelsPath", "onnxRuntimePath"];
  const patience = { timeoutSeconds: 600 };
  const media = {
    reuse: false,
    audio: { localModel: speech, ...patience },
    image: { localCaption: caption, ...patience },
  };
  await using stack = await startTestStack({
    config: { tools: { media } },
    env: Object.fromEntries(names.map((name) => [toolVariable(name), readers[ocr][name]])),
    // Memory is short only in a function that has less than one core, and so runs one thread and one PP-OCR process.
    adjust(plan) {
      for (const planned of plan.functions) planned.memorySize = 1024;
    },
    workerConcurrency: 1,
  });
  let [peak, workers] = [0, []];
  const sampling = setInterval(() => {
    if (workers.length === 0) workers = stack.processes(`${worker}-worker`);
    peak = Math.max(peak, ...workers.map(residentMebibytes));
  }, 20);
  for (const file of files[kind]) {
    await stack.upload("uploads/file", file);
    const { detail } = await stack.nextEvent("Media Understood", { timeoutMs: 300_000 });
    assert.equal(detail.attachments[0].outcome, "ok", JSON.stringify(detail.attachments));
  }
  clearInterval(sampling);
  const models = worker === "audio" ? speech : `${ocr}${caption ? ", caption" : ""}`;
  rows.push([worker, kind, worker === "video" ? "none" : models, Math.round(peak)]);
  console.error(`Measured ${rows.at(-1).join(" ")}`);
}
printTable(["Worker", "Files", "Models", "Peak (MiB)"], rows);
