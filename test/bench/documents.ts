import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { createCondaEnvironment } from "@mediabus/toolchain/conda";
import { installOnce } from "@mediabus/toolchain/install-once";
import { packagePath } from "@mediabus/toolchain/package-path";
import { run } from "@mediabus/toolchain/run";
import { xlsxParts, zipOf } from "../support/documents/office.ts";
import { repeated } from "../support/documents/pdf.ts";
import { hasShared, sharedPath } from "../support/shared.ts";
import { median, printTable } from "./report.ts";

const progress = console.error;
const folder = mkdtempSync(join(tmpdir(), "mediabus-bench-"));
const config = join(folder, "config.json");
const limits = { maxPages: 2000, maxChars: 10_000_000 };

/** Python can ask the system for the most memory that any one process of a command held. */
const meter = `
import json, resource, subprocess, sys, time
start = time.perf_counter()
out = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, check=True).stdout.decode()
used = resource.getrusage(resource.RUSAGE_CHILDREN)
mib = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps({"out": out, "seconds": time.perf_counter() - start, "cpu": used.ru_utime + used.ru_stime, "mib": mib}))`;

async function installMarkitdown({ directory, scratch }: { directory: string; scratch: string }) {
  await createCondaEnvironment({ prefix: directory, scratch, packages: ["python=3.12", "pip"], progress });
  await run(join(directory, "bin/python"), ["-I", "-m", "pip", "install", "markitdown[pdf]==0.1.10"]);
}

const installed = await installOnce(
  { name: "markitdown-0.1.10", title: "markitdown", install: installMarkitdown },
  progress,
);
const python = join(installed, "bin/python");

async function measure(...command: string[]) {
  const { stdout } = await promisify(execFile)(python, ["-I", "-c", meter, ...command], { maxBuffer: 1e9 });
  return JSON.parse(stdout);
}

const markitdown = (path: string) => measure(python, "-I", "-m", "markitdown", path);

async function mediabus(path: string) {
  const result = await measure(
    process.execPath,
    packagePath("dist/cli.js"),
    "understand",
    path,
    "--json",
    "--config",
    config,
  );
  const [{ text, partial }] = JSON.parse(result.out).attachments;
  if (!text || partial) throw new Error(`${path} was not read whole.`);
  return { ...result, out: text };
}

/** markitdown writes "(cid:12)" for a glyph that it cannot name. */
const wordsIn = (text: string) =>
  text
    .replace(/\(cid:\d+\)/g, " ")
    .normalize("NFKC")
    .match(/\p{L}{3,}/gu) ?? [];

/** A word that one side has glued to its neighbour, or left broken at a line's end, is still there. */
function shareKept(from: string, within: string) {
  const letters = within.normalize("NFKC").replace(/\P{L}/gu, "");
  const counts = Map.groupBy(wordsIn(from), (word) => word);
  const kept = [...counts].reduce(
    (sum, [word, { length }]) => sum + Math.min(length, letters.split(word).length - 1),
    0,
  );
  return `${((100 * kept) / wordsIn(from).length).toFixed(2)}%`;
}

async function compare(path: string) {
  await mediabus(path);
  const runs = [];
  for (let round = 0; round < 3; round++) runs.push([await mediabus(path), await markitdown(path)]);
  const [ours, theirs] = [0, 1].map((side) => {
    const [seconds, cpu, mib] = ["seconds", "cpu", "mib"].map((field) => median(runs.map((pair) => pair[side][field])));
    return { seconds, cpu, mib, out: runs[0][side].out };
  });
  const row = (name, { seconds, cpu, mib, out }, other) => [
    name,
    seconds.toFixed(2),
    cpu.toFixed(2),
    Math.round(mib),
    wordsIn(out).length,
    shareKept(other.out, out),
  ];
  printTable(
    ["Program", "Time (s)", "CPU time (s)", "Memory (MiB)", "Words", "Of the other's words, it has"],
    [row("mediabus", ours, theirs), row("markitdown 0.1.10", theirs, ours)],
  );
  console.log(`mediabus is ${(theirs.seconds / ours.seconds).toFixed(1)} times as fast.\n`);
}

async function scale(files: [string, Buffer, Buffer][]) {
  const rows = [];
  for (const [name, ...contents] of files) {
    const results = [];
    for (const content of contents) {
      writeFileSync(join(folder, "document"), content);
      results.push(await mediabus(join(folder, "document")));
    }
    const [once, tenfold] = results;
    const times = results.map(({ seconds }) => seconds.toFixed(2)).join(", ");
    rows.push([
      name,
      times,
      results.map(({ mib }) => Math.round(mib)).join(", "),
      `${(tenfold.mib / once.mib).toFixed(2)}x`,
    ]);
  }
  printTable(["Document, and ten times as much", "Time (s)", "Memory (MiB)", "Memory grows by"], rows);
}

function workbook(sheetCount: number) {
  const rows = Array.from(
    { length: 500 },
    (_, row) => `<row>${[3, 7, 11, 13].map((step) => `<c><v>${row * step}</v></c>`).join("")}</row>`,
  );
  return zipOf(
    xlsxParts(
      Object.fromEntries(Array.from({ length: sheetCount }, (_, sheet) => [`name="S${sheet}"`, rows.join("")])),
    ),
  );
}

try {
  writeFileSync(config, JSON.stringify({ tools: { media: { document: limits } } }));
  const files: [string, Buffer, Buffer][] = [["A workbook of 10 sheets", workbook(10), workbook(100)]];
  if (hasShared) {
    const path = sharedPath("media/documents/GeoTopo-komprimiert.pdf");
    await compare(path);
    files.unshift(["The PDF of 117 pages", readFileSync(path), await repeated(readFileSync(path), 10)]);
  } else console.log("The PDF is skipped: it is among the real files in ../shared.\n");
  await scale(files);
} finally {
  rmSync(folder, { recursive: true });
}
