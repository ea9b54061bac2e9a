import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { lossOf } from "../../../../test/support/losses.ts";
import { echoArguments, program, runCli } from "../../../../test/support/vendor-programs.ts";
import { dialectOf } from "./dialects.ts";

const segments = [{ start: 0, end: 61.5, text: "Hallo." }];

describe("whisper-cli", () => {
  const toFile = ["-of", "{{OutputBase}}", "-otxt", "{{MediaPath}}"];

  test.for([
    [["a"], undefined, "[a][--language][auto]"],
    [["a"], "de-DE", "[a][--language][de]"],
    [["-l", "fr", "a"], "de", "[-l][fr][a]"],
    [["-l", "{{Language}}", "--prompt", "{{Prompt}}"], undefined, "[--prompt][][--language][auto]"],
  ] as const)("with %j and the language %s is not left to assume English", async ([args, language, text]) => {
    const outcome = await runCli(program("whisper-cli", echoArguments), [...args], {
      settings: { language },
      tools: { whisperModelPath: "" },
    });
    expect(outcome).toEqual({ text });
  });

  test.for([
    [["-m", "own"], { WHISPER_CPP_MODEL: process.execPath }, "[-m][own]"],
    [["a"], { WHISPER_CPP_MODEL: process.execPath }, `[a][--model][${process.execPath}]`],
    [["a"], {}, `[a][--model][${import.meta.filename}]`],
  ] as const)("with %j and the variables %j has a model", async ([args, env, text]) => {
    const setup = { env, tools: { whisperModelPath: import.meta.filename } };
    expect((await runCli(program("whisper-cli", echoArguments), [...args], setup)).text).toContain(text);
  });

  test.for([
    ['printf "\\357\\273\\277 Hallo.\\r\\n" > "$2.txt"', { text: "Hallo." }],
    [': > "$2.txt"', { reason: "empty" }],
    [
      "echo cannot decode >&2",
      { reason: "empty", message: expect.stringMatching(/not write audio.txt.*cannot decode/) },
    ],
  ] as const)("is judged by its file alone after `%s`", async ([script, expected]) => {
    expect(await runCli(program("whisper-cli", `echo Loading model; ${script}`), toFile)).toMatchObject(expected);
  });

  test("gives language and segments from JSON that holds half a character", async () => {
    const json =
      '{"result":{"language":"de"},"transcription":[{"offsets":{"from":0,"to":61500},"text":" Hallo.\\303"}]}';
    const outcome = await runCli(program("whisper-cli", `printf '${json}' > "$2.json"`), [...toFile, "-ojf"]);
    const text = "Hallo.\uFFFD";
    const losses = [lossOf("unreadText", "could not be made out")];
    expect(outcome).toEqual({ text, language: "de", segments: [{ ...segments[0], text }], losses });
  });

  test("has the times taken out of what it prints", async () => {
    const command = program("whisper-cli", "echo; echo '[00:00:00.000 --> 00:01:01.500]   Hallo.'");
    expect(await runCli(command, ["{{MediaPath}}"])).toEqual({ text: "Hallo.", segments });
  });
});

describe("whisper", () => {
  const notices = "echo 'Detecting language using up to the first 30 seconds.'; echo 'Detected language: German'";

  test("has its notices taken out of what it prints", async () => {
    const command = program("whisper", `${notices}; echo '[00:00.000 --> 01:01.500]  Hallo.'`);
    const outcome = await runCli(command, ["--model", "base", "{{MediaPath}}"]);
    expect(outcome).toEqual({ text: "Hallo.", language: "de", segments });
  });

  test("has heard nothing if it prints only notices", async () => {
    expect(await runCli(program("whisper", notices), ["{{MediaPath}}"])).toMatchObject({ reason: "empty" });
  });

  test("is read from its output folder", async () => {
    const json = JSON.stringify({ text: " Hallo.", language: "de", segments });
    const command = program("whisper", `${notices}; echo '${json}' > "\${1#*=}/audio.json"`);
    const outcome = await runCli(command, ["--output_dir={{OutputDir}}", "{{MediaPath}}"]);
    expect(outcome).toEqual({ text: "Hallo.", language: "de", segments });
  });

  test("gets no empty language", async () => {
    const outcome = await runCli(program("whisper", echoArguments), ["--language={{Language}}", "a"]);
    expect(outcome).toEqual({ text: "[a]" });
  });
});

test.for([
  [[], "from txt"],
  [["--output-format", "txt"], "from txt"],
  [["--output-format", "srt"], "printed"],
] as const)("parakeet-mlx with %j answers %s", async ([format, text]) => {
  const command = program("parakeet-mlx", 'echo printed; echo "from $PARAKEET_OUTPUT_FORMAT" > "$2/audio.txt"');
  expect(await runCli(command, ["--output-dir", "{{OutputDir}}", ...format, "{{MediaPath}}"])).toEqual({ text });
});

test.for([
  ["sherpa-onnx-offline", 'Started\n{"lang": "<|de|>", "text": " Hallo."}\nDone', { text: "Hallo.", language: "de" }],
  ["sherpa-onnx-offline", '{"lang": "", "text": ""}', { reason: "empty" }],
  ["gemini", 'Loaded credentials.\n{\n  "response": "Hallo.",\n  "stats": {}\n}', { text: "Hallo." }],
  ["gemini", '{"response": "", "error": {"message": "Quota"}}', { reason: "cliError" }],
  ["gemini", "A sign that reads {open}.", { text: "A sign that reads {open}." }],
  ["tool", "\u001b[32mHallo.\u001b[0m", { text: "Hallo." }],
] as const)("%s prints %j", async ([name, stdout, expected]) => {
  expect(await runCli(program(name, `printf %s '${stdout}'`), ["{{MediaPath}}"])).toMatchObject(expected);
});

test("gemini is told to transcribe", async () => {
  const outcome = await runCli(program("gemini", echoArguments), ["{{Prompt}}"], { settings: { language: "de" } });
  expect(outcome).toEqual({ text: expect.stringMatching(/^\[Transcribe .* The language is de\.\]$/) });
});

test.for(["sherpa-onnx-offline", "whisper-cli", "whisper", "gemini"])(
  "any output of %s reads as text",
  async (name) => {
    const pieces = fc.oneof(fc.string(), fc.json(), fc.constantFrom("\n", "{", "}", '{"text":', "[0:1.0 --> 0:2.0]"));
    const property = fc.property(fc.array(pieces), (output) => {
      const { text, segments = [] } = dialectOf(name).readOutput(output.join(""));
      expect(text).toBeTypeOf("string");
      expect(segments.flatMap(({ start, end }) => [start, end])).not.toContain(Number.NaN);
    });
    await fc.assert(property, { seed: 3 });
  },
);
