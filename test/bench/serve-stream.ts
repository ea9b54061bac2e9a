// How soon OpenAI's route gives the first words of a long recording with `stream`, beside all of them.
import { openAsBlob } from "node:fs";
import { temporaryServe } from "../support/temporary-serve.ts";
import { printTable } from "./report.ts";
import { longestClip, shortClips } from "./speech/clips.ts";

await using running = new AsyncDisposableStack();
const { url } = await temporaryServe(running, { config: { tools: { media: { reuse: false } } } });

/** When each piece of the answer came, in seconds. */
async function arrivals(path: string) {
  const body = new FormData();
  body.set("file", await openAsBlob(path), "file");
  body.set("stream", "true");
  const start = performance.now();
  const response = await fetch(`${url}/v1/audio/transcriptions`, { method: "POST", body });
  if (!response.ok) throw new Error(await response.text());
  return Array.fromAsync(response.body, () => (performance.now() - start) / 1000);
}

await arrivals(shortClips[0].path);
const times = await arrivals(longestClip.path);
const [first, last] = [times[0], times.at(-1)];
printTable(["First words (s)", "All (s)", "Ratio"], [[first.toFixed(1), last.toFixed(1), (first / last).toFixed(2)]]);
