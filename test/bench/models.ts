// Each model size's error rate, time and cost on the clips of up to 30 s.

import { whisperModelSizes } from "@mediabus/core/tools";
import { ensureWhisperModel } from "@mediabus/engines/speech/setup/model";
import { price } from "./prices.ts";
import { printTable } from "./report.ts";
import { secondsOf, shortClips } from "./speech/clips.ts";
import { mediabus, threads } from "./speech/contenders.ts";
import { errorRate, measureAll, peakMebibytes, total } from "./speech/measure.ts";

/** Lambda's list price on x86-64 in us-east-1, for a function that has a whole vCPU, or 1,769 MB, for each thread. */
const dollarsPerSecond = price.gigabyteSecond * ((threads * 1_769) / 1_024);
const vendorPrices = { "Amazon Transcribe": 0.006, Groq: 0.00067 };

const minutes = secondsOf(shortClips) / 60;
const rows: (string | number)[][] = [];
for (const size of whisperModelSizes) {
  const transcribe = mediabus(await ensureWhisperModel(size, console.error));
  await transcribe(shortClips[0].path);
  const [results] = await measureAll([transcribe], shortClips);
  const secondsPerMinute = total(results, "seconds") / minutes;
  rows.push([
    size,
    errorRate(results.filter(({ language }) => language === "en")),
    errorRate(results.filter(({ language }) => language !== "en")),
    peakMebibytes()[1],
    secondsPerMinute.toFixed(1),
    `$${(secondsPerMinute * dollarsPerSecond).toFixed(5)}`,
  ]);
}

printTable(
  ["Model", "Errors, English", "Errors, others", "Engine's peak (MiB)", "Seconds a minute", "Cost a minute"],
  [...rows, ...Object.entries(vendorPrices).map(([name, price]) => [name, "", "", "", "", `$${price}`])],
);
