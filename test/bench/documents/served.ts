import { readFileSync } from "node:fs";
import { modelsFolder } from "../../support/pp-ocr.ts";
import { temporaryServe } from "../../support/temporary-serve.ts";

const env = { MEDIABUS_MODELS_DIR: await modelsFolder() };
/** Else the server would load a speech model as it starts. */
const off = { enabled: false };
const document = { maxPages: 2000, maxChars: 10_000_000 };

/** `mediabus serve`, which reads each file afresh and whole. */
export async function documentServe(running: AsyncDisposableStack) {
  const { url, child } = await temporaryServe(running, {
    env,
    config: { tools: { media: { reuse: false, document, audio: off, video: off } } },
  });
  return {
    /** From the upload to the answer that has the text. */
    async read(content: Buffer) {
      const body = new FormData();
      body.set("file", new Blob([content]), "file");
      const response = await fetch(`${url}/v1/messages?wait=60`, { method: "POST", body });
      const answer = await response.json();
      const attachment = answer.attachments?.[0];
      if (!attachment) throw new Error(`No result: ${JSON.stringify(answer).slice(0, 300)}`);
      return attachment;
    },
    /** The most that the server and its parser have each held, added up. Only Linux tells. */
    peakMebibytes() {
      if (process.platform !== "linux") return Number.NaN;
      const children = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g) ?? [];
      const peakOf = (pid) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
      return [child.pid, ...children].reduce((sum, pid) => sum + peakOf(pid), 0) / 1024;
    },
  };
}
