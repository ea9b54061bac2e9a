// An hour's recording on one worker and on ten, with a vendor that takes a fixed time for each minute of audio.
import { readFile } from "node:fs/promises";
import { generate, voice } from "../support/fixtures.ts";
import { startTestStack } from "../support/stack.ts";
import { vendorReplies } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { printTable, timed } from "./report.ts";

const vendorMsPerMinute = 3000;
/** Parts travel as 16 kHz, 16-bit mono. */
const bytesPerMinute = 16_000 * 2 * 60;

const minute = await generate("minute.ogg", [...voice(60), "-c:a", "libopus", "-b:a", "24k"]);
const hour = await readFile(await generate("hour.ogg", ["-stream_loop", "59", "-i", minute, "-c", "copy"]));

async function run(workers) {
  await using vendor = await startVendorServer(({ body }) => {
    vendor.requests.length = 0;
    return {
      ...vendorReplies.openAiTranscription("Words."),
      delayMs: (body.length / bytesPerMinute) * vendorMsPerMinute,
    };
  });
  const audio = { localFallback: false, models: [{ provider: "openai", baseUrl: vendor.url, maxSeconds: 600 }] };
  await using stack = await startTestStack({
    config: { tools: { media: { reuse: false, audio } } },
    workerConcurrency: workers,
  });
  const ms = await timed(async () => {
    await stack.upload("uploads/hour", hour);
    await stack.nextEvent("Media Understood", { timeoutMs: 600_000 });
  });
  const [attachment] = stack.events[0].detail.attachments;
  if (attachment.outcome !== "ok" || attachment.gaps) throw new Error(JSON.stringify(attachment));
  return { workers, parts: attachment.attempts.length, seconds: ms / 1000 };
}

const runs = [await run(1), await run(10)];
printTable(
  ["Workers, started cold", "Parts", "Upload to event (s)", "Speed-up"],
  runs.map(({ workers, parts, seconds }) => [
    workers,
    parts,
    seconds.toFixed(1),
    `${(runs[0].seconds / seconds).toFixed(1)}x`,
  ]),
);
