// Word F1 and time on scanned receipts, against RapidOCR on the same models. The contenders take each receipt in turn.
// Run by itself, it takes a pattern for the readers to include.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { threads } from "@mediabus/engines/native/threads";
import { readText } from "@mediabus/engines/ocr/read";
import { ensureTools } from "@mediabus/runtime/tools";
import { installOnce } from "@mediabus/toolchain/install-once";
import { run } from "@mediabus/toolchain/run";
import { localFile, scratchWorkspace } from "../support/fixtures.ts";
import { ocrTools, rapidOcr } from "../support/pp-ocr.ts";
import { sharedPath } from "../support/shared.ts";
import { printTable, sum, timed } from "./report.ts";

/** The receipts that were looked at while the settings were chosen. */
const tunedOn = ["009", "031", "059", "076", "150"];
const folder = sharedPath("media/receipts");
const receipts = readdirSync(folder).flatMap((file) => /^(\d+)\.jpg$/.exec(file)?.[1] ?? []);

function wordF1(text: string, truth: string) {
  const wordsOf = (all: string): string[] => all.toUpperCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const [found, wanted] = [wordsOf(text), wordsOf(truth)];
  const left = [...wanted];
  const hits = found.filter((word) => left.includes(word) && left.splice(left.indexOf(word), 1));
  return (2 * hits.length) / (found.length + wanted.length);
}

async function installRapidOcr({ directory }: { directory: string }) {
  const { pythonPath } = await ensureTools({ needs: ["emulator"], progress: console.error });
  await run(pythonPath, ["-m", "venv", directory]);
  await run(join(directory, "bin/python"), ["-m", "pip", "install", rapidOcr, "onnxruntime==1.32.0"]);
}

const venv = await installOnce({ name: "rapidocr-3.10.0", title: "RapidOCR", install: installRapidOcr }, console.error);
const script = join(import.meta.dirname, "picture/rapid-ocr.py");
const rival = spawn(join(venv, "bin/python"), ["-I", script, String(threads())], {
  env: { ORT_DISABLE_TELEMETRY: "1" },
  stdio: ["pipe", "pipe", "inherit"],
});
const answers = createInterface({ input: rival.stdout })[Symbol.asyncIterator]();

const tools = await ocrTools();
await using workspace = await scratchWorkspace();
const ours = (engine: keyof typeof tools) => async (path: string) =>
  (await readText(await localFile(path), { ...workspace, tools: tools[engine] })).ocr.text;
const contenders = Object.entries({
  async RapidOCR(path: string): Promise<string> {
    rival.stdin.write(`${path}\n`);
    return JSON.parse((await answers.next()).value);
  },
  "PP-OCR, ours": ours("pp-ocr"),
  "Tesseract alone, ours": ours("tesseract"),
})
  .filter(([name]) => new RegExp(process.argv[2] ?? "").test(name))
  .map(([name, read]) => ({ name, read, scores: [] as number[], ms: 0 }));

for (const { read } of contenders) await read(join(folder, `${receipts[0]}.jpg`));
for (const receipt of receipts) {
  const truth = readFileSync(join(folder, `${receipt}.txt`), "utf8");
  for (const contender of contenders) {
    const score = async () => wordF1(await contender.read(join(folder, `${receipt}.jpg`)), truth);
    contender.ms += await timed(async () => contender.scores.push(await score()));
  }
}
rival.stdin.end();

const mean = (values: number[]) => (sum(values) / values.length).toFixed(3);
printTable(
  ["Reader", `Word F1, all ${receipts.length}`, "Held out", "Seconds each", "Speed"],
  contenders.map(({ name, scores, ms }) => [
    name,
    mean(scores),
    mean(scores.filter((_, index) => !tunedOn.includes(receipts[index] ?? ""))),
    (ms / receipts.length / 1000).toFixed(2),
    `${((contenders[0]?.ms ?? 0) / ms).toFixed(1)}x`,
  ]),
);
