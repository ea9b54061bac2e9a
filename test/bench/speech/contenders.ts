import { availableParallelism } from "node:os";
import { threadCount } from "@mediabus/engines/speech/engine-process";
import { understandFiles } from "@mediabus/runtime/in-process/understand";
import { run } from "@mediabus/toolchain/run";
import { parseConfig } from "../../support/config.ts";
import { convert, tools } from "./clips.ts";

/** From a file as it was uploaded to its text, with the language not given. */
export type Transcriber = (path: string) => Promise<string>;

/** Every contender gets as many threads as our engine takes. */
export const threads = threadCount(availableParallelism(), undefined);

const audio = { models: [{ type: "cli", command: "whisper-cli" }], maxBytes: 2 ** 30, timeoutSeconds: 780 };
const { config } = parseConfig(JSON.stringify({ tools: { media: { reuse: false, audio } } }));

/** The whole of `mediabus understand`, in this process. */
export function mediabus(whisperModelPath = tools.whisperModelPath): Transcriber {
  return async (path) => {
    const message = { paths: [path], config, tools: { ...tools, whisperModelPath }, env: process.env };
    const [attachment] = (await understandFiles({ ...message, warn: console.error })).attachments;
    if (attachment.outcome === "failed") throw new Error(`${path}: ${JSON.stringify(attachment.attempts)}`);
    return attachment.text ?? "";
  };
}

/** whisper.cpp's own program with its default settings, on our build and our model. It cannot read Opus itself. */
export const stockCli: Transcriber = async (path) => {
  const wav = await convert(["-i", path, "-ac", "1", "-ar", "16000"], "stock.wav");
  const args = ["-m", tools.whisperModelPath, "-t", `${threads}`, "-l", "auto", "-np", wav];
  // `-nt` would drop these timestamps too, but it changes how the model decodes.
  return (await run(tools.whisperCliPath, args)).replace(/^\[.*?\] {2}|\n/gm, "");
};
