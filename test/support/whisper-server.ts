import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { stockProgram } from "@mediabus/engines/speech/setup/programs";
import { startVendorServer } from "./vendor-server.ts";

const whisperServerPath = await stockProgram("server").ensure(() => {});

/** whisper.cpp's own server on loopback, at OpenAI's path. It detects the language, with no second pass for its odds. */
export async function startWhisperServer(modelPath: string, flags: string[]) {
  const placeholder = await startVendorServer();
  await placeholder.stop();
  const { url } = placeholder;
  const address = ["--host", "127.0.0.1", "--port", new URL(url).port, "--inference-path", "/v1/audio/transcriptions"];
  const args = ["--model", modelPath, "--language", "auto", "--no-language-probabilities", ...flags, ...address];
  const server = spawn(whisperServerPath, args, { stdio: "ignore" });
  await once(server, "spawn");
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode) throw new Error("whisper-server has ended.");
    await sleep(50);
  }
  return { url, [Symbol.dispose]: () => void server.kill("SIGKILL") };
}
