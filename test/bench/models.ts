// Each model's error rate, time and cost on every third short clip in Parakeet's languages, with the language not given.
import { price } from "./prices.ts";
import { printTable } from "./report.ts";
import { isParakeets, secondsOf, shortClips } from "./speech/clips.ts";
import { mediabus, threads } from "./speech/contenders.ts";
import { errorRate, measureAll, peakMebibytes, total } from "./speech/measure.ts";

/** Lambda's list price on x86-64 in us-east-1, for a function that has a whole vCPU, or 1,769 MB, for each thread. */
const dollarsPerSecond = price.gigabyteSecond * ((threads * 1_769) / 1_024);
const vendorPrices = { "Amazon Transcribe": 0.006, Groq: 0.00067 };
/** Lambda guarantees only AVX2. With nothing set, the engine takes the best that the processor has. */
const modelsByCpu = { "": ["base", "auto", "tiny", "small"], avx2: ["base", "auto"] };

const clips = shortClips.filter(isParakeets).filter((_, index) => index % 3 === 0);
const rows: (string | number)[][] = [];
for (const [cpu, models] of Object.entries(modelsByCpu)) {
  if (cpu) process.env.MEDIABUS_CPU = cpu;
  let baseSeconds: number;
  for (const model of models) {
    const transcribe = await mediabus(model);
    await transcribe(clips[0].path);
    const [results] = await measureAll([transcribe], clips);
    const seconds = (60 * total(results, "seconds")) / secondsOf(clips);
    baseSeconds ??= seconds;
    const cost = `$${(seconds * dollarsPerSecond).toFixed(5)}`;
    const times = [seconds.toFixed(2), `${(seconds / baseSeconds).toFixed(2)}x`];
    const cpuSeconds = ((60 * total(results, "cpuSeconds")) / secondsOf(clips)).toFixed(2);
    rows.push([model, cpu || "best", errorRate(results), peakMebibytes()[1], cpuSeconds, ...times, cost]);
  }
}

console.log(`${clips.length} clips, ${Math.round(secondsOf(clips))} s of audio, ${threads} threads\n`);
printTable(
  [
    "Model",
    "Instructions",
    "Errors",
    "Engine's peak (MiB)",
    "CPU seconds a minute",
    "Seconds a minute",
    "To base",
    "Cost a minute",
  ],
  [...rows, ...Object.entries(vendorPrices).map(([name, price]) => [name, "", "", "", "", "", "", `$${price}`])],
);
