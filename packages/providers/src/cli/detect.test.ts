import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { program } from "../../../../test/support/vendor-programs.ts";
import { detectClis } from "./detect.ts";

const names = ["sherpa-onnx-offline", "whisper-cli", "whisper", "gemini"];
const sherpaFiles = ["tokens.txt", "encoder-99.int8.onnx", "encoder-99.onnx", "decoder.onnx", "joiner.onnx"];

function homeWith(files: string[]) {
  const HOME = scratchFolder();
  for (const name of names) program(name, "", HOME);
  for (const name of files) writeFileSync(join(HOME, name), "");
  return { HOME, PATH: "/no/such/folder:~", SHERPA_ONNX_MODEL_DIR: "~", WHISPER_CPP_MODEL: "~/own.bin" };
}

const namesOf = (clis: readonly { command: string }[]) => clis.map(({ command }) => basename(command));

test("finds the programs in order, each with its model", async () => {
  const env = homeWith([...sherpaFiles, "own.bin"]);
  const clis = await detectClis(env);

  expect(namesOf(clis)).toEqual(names);
  expect(clis.map(({ kinds }) => kinds.join())).toEqual(["audio", "audio", "audio", "image,audio,video"]);
  expect(clis[0].args).toContain(`--encoder=${env.HOME}/encoder-99.onnx`);
  expect(clis[1].args).toContain(`${env.HOME}/own.bin`);
});

test("passes over a program whose model is missing", async () => {
  expect(namesOf(await detectClis(homeWith(sherpaFiles.slice(1))))).toEqual(["whisper", "gemini"]);
});

test("lends our model to the user's whisper-cli, but does not take our own whisper-cli for theirs", async () => {
  const env = homeWith(["bundled.bin"]);
  const whisperModelPath = join(env.HOME, "bundled.bin");

  const [theirs] = await detectClis(env, { whisperModelPath, speechEnginePath: "/cache/engine" });
  expect(theirs.args).toContain(whisperModelPath);
  const inImage = await detectClis(env, { whisperModelPath, speechEnginePath: join(env.HOME, "engine") });
  expect(namesOf(inImage)).not.toContain("whisper-cli");
});

test("takes neither a folder nor a plain file for a program", async () => {
  const PATH = scratchFolder();
  mkdirSync(join(PATH, "whisper"));
  writeFileSync(join(PATH, "gemini"), "");
  expect(await detectClis({ PATH })).toEqual([]);
});
