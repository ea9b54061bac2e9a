// Parakeet alone on each of our paths, beside stock parakeet-cli and ONNX Runtime, on the clips held out of tuning.
import { spawnSync } from "node:child_process";
import { score } from "../support/error-rate.ts";
import { clips, model, onnxRuntime, ours, ownProgram, type Run, stock, threads } from "./parakeet/contenders.ts";
import { printTable } from "./report.ts";
import { secondsOf } from "./speech/clips.ts";
import { errorRate } from "./speech/measure.ts";

const heldOut = clips.filter(({ isHeldOut }) => isHeldOut);
const typical = heldOut.toSorted((a, b) => Math.abs(a.seconds - 10) - Math.abs(b.seconds - 10))[0];

const peak = await ownProgram("peak");
const rates = ["avx512-vnni", "avx-vnni", "avx2"]
  .map((path) => spawnSync(peak, [model, `${threads}`, typical.floats], { env: { MEDIABUS_CPU: path } }))
  .filter(({ status }) => status === 0)
  .map(({ stdout }) => `${stdout}`.split(" "));

const runs: Record<string, Run> = {};
for (const path of [...rates.map(([path]) => path), "portable"]) runs[`Ours, ${path}`] = await ours(path)(heldOut);
const other = await onnxRuntime(heldOut);
const baseline = await stock(heldOut);

console.log(`${heldOut.length} clips, ${Math.round(secondsOf(heldOut))} s of audio, ${threads} threads\n`);
printTable(
  [
    "Runtime",
    "Time (s)",
    "Times real time",
    "Speed to parakeet-cli's",
    "Speed to ONNX Runtime's",
    "Peak MiB",
    "Word errors",
  ],
  Object.entries({ ...runs, "ONNX Runtime": other, "parakeet-cli": baseline }).map(
    ([name, { seconds, mebibytes, texts }]) => [
      name,
      seconds.toFixed(2),
      (secondsOf(heldOut) / seconds).toFixed(0),
      `${(baseline.seconds / seconds).toFixed(1)}x`,
      `${(other.seconds / seconds).toFixed(1)}x`,
      mebibytes?.toFixed(0) ?? "",
      errorRate(heldOut.map(({ reference, language }, index) => score(reference, texts[index], language))),
    ],
  ),
);
printTable(
  ["Path", "8-bit peak (GOPS)", `Encoder on ${typical.seconds.toFixed(0)} s (GOPS)`, "Share"],
  rates.map(([path, most, reached]) => [
    path,
    (2 * Number(most)).toFixed(0),
    (2 * Number(reached)).toFixed(0),
    `${((100 * Number(reached)) / Number(most)).toFixed(0)}%`,
  ]),
);
