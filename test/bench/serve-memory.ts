// The peak memory of `serve`'s own process, from an upload to its transcript by a vendor on loopback. It needs /proc.
import { mkdtempSync, openAsBlob, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "@mediabus/toolchain/run";
import { mediaTools, voice } from "../support/fixtures.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { printTable } from "./report.ts";
import { startFreshServe } from "./speech/served.ts";

const mebibyte = 1024 * 1024;
const folder = mkdtempSync(join(tmpdir(), "mediabus-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

async function measure(mebibytes: number) {
  const path = join(folder, `${mebibytes}.wav`);
  const studio = ["-ar", "96000", "-ac", "2", "-c:a", "pcm_s32le"];
  await run(mediaTools.ffmpegPath, ["-v", "error", ...voice((mebibytes * mebibyte) / (96_000 * 8)), ...studio, path]);
  await using vendor = await startVendorServer();
  const models = [{ provider: "openai", baseUrl: vendor.url }];
  await using server = await startFreshServe({ models, localFallback: false, maxBytes: 2 ** 31 });
  const peak = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, "utf8"))[1]) / 1024;
  const idle = peak();
  const body = new FormData();
  body.set("file", await openAsBlob(path), "recording");
  const { messageId } = await (await fetch(`${server.url}/v1/messages`, { method: "POST", body })).json();
  const stored = peak();
  const { result } = await (await fetch(`${server.url}/v1/messages/${messageId}?wait=290`)).json();
  if (!result?.transcript) throw new Error("The recording gave no text.");
  return { size: statSync(path).size / mebibyte, idle, stored, read: peak(), parts: vendor.requests.length };
}

const results = [await measure(10), await measure(1024)];
printTable(
  ["Upload (MiB)", "Parts", "Before it (MiB)", "Once stored (MiB)", "Ratio", "Once read (MiB)", "Ratio"],
  results.map((result) => [
    ...[result.size, result.parts, result.idle].map(Math.round),
    ...["stored", "read"].flatMap((when) => [
      Math.round(result[when]),
      `${(result[when] / results[0][when]).toFixed(2)}x`,
    ]),
  ]),
);
