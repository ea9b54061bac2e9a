import { join } from "node:path";
import { commandName } from "@mediabus/core/chain/commands";
import { Failure } from "@mediabus/core/failure";
import * as z from "zod";
import { extra } from "../answers.ts";
import { parseJson } from "../http/reply.ts";
import { google } from "../vendors/google/index.ts";
import { optionIn } from "./arguments.ts";
import type { Dialect } from "./dialect.ts";
import { whisper, whisperCli } from "./whisper-dialects.ts";

const SherpaResult = z.object({ text: z.string(), lang: extra(z.string()) });

const sherpa: Dialect = {
  variables: /^SHERPA_ONNX_/,
  readOutput(stdout) {
    const result = lastJsonIn(stdout, SherpaResult);
    // SenseVoice models spell a language `<|en|>`.
    return result ? { text: result.text, language: result.lang?.replace(/[<|>]/g, "") } : { text: stdout };
  },
};

const parakeet: Dialect = {
  variables: /^PARAKEET_/,
  // Its own default is subtitles.
  defaults: { PARAKEET_OUTPUT_FORMAT: "txt" },
  runsBesideMedia: true,
  answerFiles(args, stem, env) {
    const format = optionIn(args, "--output-format") ?? env.PARAKEET_OUTPUT_FORMAT;
    const template = optionIn(args, "--output-template") ?? env.PARAKEET_OUTPUT_TEMPLATE ?? "{filename}";
    const name = template.replaceAll("{filename}", stem);
    const isKnown = (format === "txt" || format === "all") && !name.includes("{");
    return isKnown ? [join(optionIn(args, "--output-dir") ?? ".", `${name}.txt`)] : [];
  },
};

const GeminiResult = z.union([
  z.object({ error: z.object({ message: z.string() }) }),
  z.object({ response: z.string() }),
]);

const gemini: Dialect = {
  variables: /^GOOGLE_/,
  // It will not start unattended in a folder that it has not seen, and ours holds nothing but the media.
  defaults: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
  keyNames: google.keyNames,
  runsBesideMedia: true,
  needsInstruction: true,
  readOutput(stdout) {
    const result = lastJsonIn(stdout, GeminiResult) ?? { response: stdout };
    if ("error" in result) throw new Failure("cliError", `gemini reported an error: ${result.error.message}`);
    return { text: result.response };
  },
};

const dialects = new Map([
  ["sherpa-onnx-offline", sherpa],
  ["whisper-cli", whisperCli],
  ["whisper", whisper],
  ["parakeet-mlx", parakeet],
  ["gemini", gemini],
]);

export const dialectOf = (command: string): Dialect => dialects.get(commandName(command)) ?? {};

/** The last object that stands on lines of its own, among whatever else a program prints. */
function lastJsonIn<Value>(stdout: string, schema: z.ZodType<Value>): Value | undefined {
  const last = stdout.slice(stdout.lastIndexOf("\n{") + 1);
  return schema.safeParse(parseJson(last.slice(0, last.lastIndexOf("}") + 1))).data;
}
