// What each way in adds to the engine's own time. Run by itself, it takes a pattern for the rows and one for the ways.
import { mkdtempDisposableSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDocument } from "../support/documents/read.ts";
import { musicKeys, startMusicVendors } from "../support/music-vendors.ts";
import { median, printTable, sum, timed } from "./report.ts";
import { samplesIn } from "./ways/samples.ts";
import { type Way, ways } from "./ways/ways.ts";

const [rowPattern, wayPattern] = [2, 3].map((place) => new RegExp(process.argv[place] ?? ""));
/** What is quick is run again for so long, and its median taken. */
const repeatForMs = 1000;

using folder = mkdtempDisposableSync(join(tmpdir(), "mediabus-bench-"));
await using vendors = await startMusicVendors();
const music = vendors.config({ musicGenerationModel: "minimax" });
const config = { ...music, tools: { media: { reuse: false, ...onlyOurEngines() } } };
const { MINIMAX_API_KEY } = musicKeys;

function onlyOurEngines() {
  const entry = (id: string) => ({ models: [{ type: "engine", id }] });
  return { audio: entry("speech"), image: entry("picture"), document: entry("document") };
}

const files = Object.entries(await samplesIn(folder.path)).map(([name, path]) => ({
  name: `${name} (${Math.ceil(statSync(path).size / 1000).toLocaleString("en")} kB)`,
  run: (way: Way) => way.read(path).then((result) => result.attachments?.[0] ?? result),
  // A document is parsed while its parts are planned, which no attempt counts.
  alone: /DOCX|PDF/.test(name) && (() => readDocument(readFileSync(path))),
}));
const rows = [...files, { name: "A track", run: (way: Way) => way.compose("A waltz") }].filter(({ name }) =>
  rowPattern.test(name),
);

/** One model's attempts take turns, and different models work side by side. */
function engineMsOf(attempts) {
  const byModel = Object.values(Object.groupBy(attempts, ({ model }) => model));
  return Math.max(...byModel.map((own) => sum(own.map(({ durationMs }) => durationMs))));
}

/** The median of each figure that `run` gives. */
async function medians(run: () => Promise<number[]>) {
  const runs: number[][] = [];
  for (const until = performance.now() + repeatForMs; performance.now() < until; ) runs.push(await run());
  return runs[0].map((_, figure) => median(runs.map((figures) => figures[figure])));
}

const measure = (way: Way, { name, run }) =>
  medians(async () => {
    const start = performance.now();
    const ended = await run(way);
    const wallMs = performance.now() - start;
    if (ended.outcome !== "ok" && ended.state !== "succeeded") throw new Error(`${name}: ${JSON.stringify(ended)}`);
    return [wallMs, wallMs - engineMsOf(ended.attempts)];
  });

const names = Object.keys(ways).filter((name, place) => place === 0 || wayPattern.test(name));
const figures = {};
for (const name of names) {
  await using running = new AsyncDisposableStack();
  const way = await ways[name]({ cwd: folder.path, config, keys: { MINIMAX_API_KEY } }, running);
  // Between them these load every model, and start every function.
  if (name !== "Command") for (const row of rows) if (/note|, 3 s|DOCX|track/.test(row.name)) await row.run(way);
  figures[name] = await Array.fromAsync(rows, (row) => measure(way, row));
}

const ms = (value: number) => Math.round(value).toLocaleString("en");
const table = await Array.fromAsync(rows, async ({ name, alone }, row) => {
  const [wall, added] = figures[names[0]][row];
  const [engine] = alone ? await medians(async () => [await timed(alone)]) : [wall - added];
  // A run's own attempts take the engine's noise out. But a command's include the loading of models, which it adds.
  const addedBy = (way) => (alone || way === "Command" ? figures[way][row][0] - engine : figures[way][row][1]);
  return [name, ms(engine), ...names.map((way) => ms(addedBy(way)))];
});
printTable(["Milliseconds", "The engine", ...names.map((name) => `+ ${name}`)], table);
