// The worker image's size, and what a new worker takes to its first result. It needs what `npm run test:image` needs.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { kinds } from "@mediabus/core/kind";
import { packagePath } from "@mediabus/toolchain/package-path";
import { buildImage, createContainer } from "../image/buildah.ts";
import { receiveJob, stackWithout, startWorker } from "../image/lambda.ts";
import { parseConfig } from "../support/config.ts";
import { pdfOf, scanned } from "../support/documents/pdf.ts";
import { generate } from "../support/fixtures.ts";
import { median, printTable, sum, timed } from "./report.ts";

if (
  process.getuid?.() !== 0 ||
  ["buildah", "mmdebstrap", "fincore"].some((name) => spawnSync(name, ["--help"]).error)
) {
  console.log("Skipped: it needs root, buildah, mmdebstrap and fincore.");
  process.exit();
}

const rounds = 3;
const config = { tools: { media: { reuse: false } } };
const image = await buildImage(parseConfig(JSON.stringify(config)).config);
await using container = await createContainer();
const root = await container.mount();
await using stack = await stackWithout(kinds, config);

const sample = (name: string) => packagePath("packages/cli/sample", name);
const film = [
  "-loop",
  "1",
  "-i",
  sample("sign.png"),
  "-i",
  sample("voice-note.ogg"),
  "-shortest",
  "-pix_fmt",
  "yuv420p",
];
const cases = [
  ["Voice note", readFileSync(sample("voice-note.ogg")), /umbrella/],
  ["Picture", readFileSync(sample("sign.png")), /platform/],
  ["Video of those two", readFileSync(await generate("film.mp4", film)), /^(?=.*umbrella)(?=.*platform)/s],
  ["PDF", readFileSync(sample("letter.pdf")), /Friday/],
  ["Scanned PDF", pdfOf([await scanned(["Please pay by Friday"])]), /Friday/],
] as const;

/** By where the image has them. A file belongs to the first that fits. */
const parts = {
  "Speech models": /^\/usr\/local\/share\/(whisper|parakeet)/,
  "Caption model": /^\/usr\/local\/share\/smolvlm/,
  OCR: /^\/usr\/local\/.*(tesseract|pp-ocr|onnxruntime)/,
  "The rest": /^/,
};
const linesOf = (program: string, args: string[]) =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: 1e8 }).trim().split("\n");
/** From lines of a size and a path. */
function megabytesByPart(lines: string[]) {
  const files = lines.map((line) => line.replace(root, "").trim().split(/ (.*)/));
  const grouped = Object.groupBy(files, ([, path]) => Object.keys(parts).find((part) => parts[part].test(path)));
  return Object.keys(parts).map((part) => Math.round(sum((grouped[part] ?? []).map(([size]) => Number(size))) / 1e6));
}
const sizes = megabytesByPart(linesOf("find", [root, "-type", "f", "-printf", "%s %p\n"]));
printTable(["", ...Object.keys(parts), "All"], [["The image, unpacked (MB)", ...sizes, sum(sizes)]]);

// Debian's own files stay in memory, since they are many and a worker reads few.
const ours = linesOf("find", [...["opt", "usr/local", "var/task"].map((folder) => join(root, folder)), "-type", "f"]);
const dropFromMemory = () => {
  for (const file of ours) execFileSync("dd", [`if=${file}`, "iflag=nocache", "count=0", "status=none"]);
};
const inMemory = () =>
  megabytesByPart(linesOf("fincore", ["--bytes", "--noheadings", "--raw", "-o", "RES,FILE", ...ours]));

/** The workers' own time for one file, one job after another. A worker starts when its first job is there. */
async function secondsFor(
  file: Uint8Array,
  words: RegExp,
  workers: Map<string, unknown>,
  running: AsyncDisposableStack,
) {
  const key = `uploads/${crypto.randomUUID()}`;
  await stack.upload(key, file);
  const result = () => stack.events.find(({ detail }) => detail.input.key === key)?.detail;
  let ms = 0;
  for (; !result(); await sleep(50)) {
    for (const kind of kinds) {
      const job = await receiveJob(stack, kind);
      if (!job) continue;
      ms += await timed(async () => {
        if (!workers.has(kind)) workers.set(kind, running.use(await startWorker(image, container, stack, kind)));
        await workers.get(kind).handle(job);
      });
    }
  }
  assert.match(result().body, words);
  return ms / 1000;
}

const rows = [];
for (const [name, file, words] of cases) {
  const [cold, warm] = [[], []];
  let read: number[];
  for (let round = 0; round < rounds; round++) {
    dropFromMemory();
    await using running = new AsyncDisposableStack();
    const workers = new Map();
    cold.push(await secondsFor(file, words, workers, running));
    read = inMemory();
    warm.push(await secondsFor(file, words, workers, running));
  }
  const [first, second] = [cold, warm].map(median);
  rows.push([name, first.toFixed(2), second.toFixed(2), `${(first / second).toFixed(1)}x`, ...read]);
}
const readColumns = Object.keys(parts).map((part) => `${part}, read (MB)`);
printTable([`Median of ${rounds}`, "Cold (s)", "Warm (s)", "Ratio", ...readColumns], rows);
