import { existsSync } from "node:fs";
import { join } from "node:path";
import { languageCodeOf, whisperLanguage } from "@mediabus/core/language";
import type { Reading, Segment } from "@mediabus/core/reading";
import * as z from "zod";
import { extra, WhisperJson } from "../answers.ts";
import { expandHome, optionIn, withOption } from "./arguments.ts";
import type { Dialect } from "./dialect.ts";

const Phrase = z.object({ offsets: z.object({ from: z.number(), to: z.number() }), text: z.string() });
const WhisperCppJson = z
  .object({ result: extra(z.object({ language: z.string() })), transcription: z.array(Phrase) })
  .transform(({ result, transcription }) => ({
    text: transcription.map((phrase) => phrase.text).join(""),
    language: result?.language,
    segments: transcription.map(({ offsets, text }) => ({ start: offsets.from / 1000, end: offsets.to / 1000, text })),
  }));

export const whisperCliArgs = ["-otxt", "-oj", "-of", "{{OutputBase}}", "{{MediaPath}}"];

/** whisper.cpp's own program. */
export const whisperCli: Dialect = {
  variables: /^(WHISPER|GGML)_/,
  defaultArgs: whisperCliArgs,
  complete(args, { language }, { env, tools }) {
    const model = env.WHISPER_CPP_MODEL ? expandHome(env.WHISPER_CPP_MODEL, env) : tools.whisperModelPath;
    const withModel = withOption(args, ["--model", "-m"], model && existsSync(model) ? model : undefined);
    // Left to itself, it translates everything into English.
    return withOption(withModel, ["--language", "-l"], whisperCodeOf(language) || "auto");
  },
  answerFiles(args) {
    const base = optionIn(args, "-of", "--output-file");
    if (!base || base === "-") return [];
    const asks = (flags: RegExp): boolean => args.some((argument) => flags.test(argument));
    return [
      ...(asks(/^(-ojf?|--output-json(-full)?)$/) ? [`${base}.json`] : []),
      ...(asks(/^(-otxt|--output-txt)$/) ? [`${base}.txt`] : []),
    ];
  },
  readJson: (json) => WhisperCppJson.safeParse(json).data,
  readOutput: readTimedLines,
};

/** OpenAI's Python program. */
export const whisper: Dialect = {
  runsBesideMedia: true,
  complete: (args, { language }) => withOption(args, ["--language"], whisperCodeOf(language)),
  answerFiles(args, stem) {
    const folder = optionIn(args, "--output_dir", "-o");
    const format = optionIn(args, "--output_format", "-f") ?? "all";
    const formats = ["json", "txt"].filter((readable) => format === readable || format === "all");
    return folder ? formats.map((extension) => join(folder, `${stem}.${extension}`)) : [];
  },
  readJson: (json) => WhisperJson.safeParse(json).data,
  readOutput: (stdout) => ({
    ...readTimedLines(stdout.replace(/^(Detecting language|Detected language:|Skipping \S+ due to) .*/gm, "")),
    language: /^Detected language: (\w+)/m.exec(stdout)?.[1],
  }),
};

const whisperCodeOf = (language: string | undefined): string => whisperLanguage(languageCodeOf(language));

/** Both programs print `[00:01.000 --> 00:02.500] words`, unless told to leave the times out. */
function readTimedLines(stdout: string): Reading {
  const secondsOf = (time: string): number => time.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const segments = [...stdout.matchAll(/^\[((?:\d+:)+\d+\.\d+) --> ((?:\d+:)+\d+\.\d+)\](.*)/gm)].map(
    ([, start = "", end = "", text = ""]): Segment => ({ start: secondsOf(start), end: secondsOf(end), text }),
  );
  return { text: segments.length > 0 ? segments.map(({ text }) => text.trim()).join(" ") : stdout, segments };
}
