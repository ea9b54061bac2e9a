import { availableParallelism } from "node:os";
import { threadCount } from "@mediabus/engines/native/threads";
import { ensureTools } from "@mediabus/runtime/tools";
import { run } from "@mediabus/toolchain/run";
import { parseConfig } from "../../support/config.ts";
import { understandFiles } from "../../support/understand.ts";
import { convert, tools } from "./clips.ts";

/** From a file as it was uploaded to its text, with the language not given. */
export type Transcriber = (path: string) => Promise<string>;

/** Every contender gets as many threads as our engine takes. */
export const threads = threadCount(availableParallelism(), undefined);

/** The whole of `mediabus understand`, in this process. It gives the attachment. */
export async function reader(localModel: string) {
  const models = [{ type: "engine", id: "speech" }];
  const audio = { models, localModel, words: true, maxBytes: 2 ** 30, timeoutSeconds: 780 };
  const { config } = parseConfig(JSON.stringify({ tools: { media: { reuse: false, audio } } }));
  const settings = { speech: { model: localModel } };
  const tools = await ensureTools({ needs: ["speech"], settings, isComplete: true, progress: console.error });
  return async (path: string) => {
    const message = { paths: [path], config, tools, env: process.env, warn: console.error };
    const [attachment] = (await understandFiles(message)).attachments;
    if (attachment.outcome === "failed") throw new Error(`${path}: ${JSON.stringify(attachment.attempts)}`);
    return attachment;
  };
}

/** A change of model starts the engine again, so finish with one before going on to the next. */
export async function mediabus(localModel: string): Promise<Transcriber> {
  const read = await reader(localModel);
  return async (path) => (await read(path)).text ?? "";
}

/** whisper.cpp's own program with its default settings, on our build and our `base`. It cannot read Opus itself. */
export const stockCli: Transcriber = async (path) => {
  const wav = await convert(["-i", path, "-ac", "1", "-ar", "16000"], "stock.wav");
  const args = ["-m", tools.whisperModelPath, "-t", `${threads}`, "-l", "auto", "-np", wav];
  // `-nt` would drop these timestamps too, but it changes how the model decodes.
  return (await run(tools.whisperCliPath, args)).replace(/^\[.*?\] {2}|\n/gm, "");
};
