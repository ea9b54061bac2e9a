import { mkdtempSync, openAsBlob, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startServe } from "../../support/serve.ts";

/** `mediabus serve` in a folder of its own. It reads each file afresh. */
export async function startFreshServe(audio: object = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "mediabus-bench-"));
  const server = await startServe({ cwd, config: { tools: { media: { reuse: false, audio } } } });
  return {
    ...server,
    async [Symbol.asyncDispose]() {
      await server.stop();
      rmSync(cwd, { recursive: true });
    },
  };
}

export async function transcribeAt({ url }: { url: string }, path: string): Promise<string> {
  const body = new FormData();
  body.set("file", await openAsBlob(path), "recording");
  const response = await fetch(`${url}/v1/audio/transcriptions`, { method: "POST", body });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return (await response.json()).text;
}
