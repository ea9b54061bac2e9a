import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { whisperRepositories } from "@mediabus/engines/speech/setup/model";
import { createCondaEnvironment } from "@mediabus/toolchain/conda";
import { saveModelFile } from "@mediabus/toolchain/hub";
import { installOnce } from "@mediabus/toolchain/install-once";
import { run } from "@mediabus/toolchain/run";
import { type Transcriber, threads } from "./contenders.ts";

/** faster-whisper passes PyAV an argument that its newest release has dropped. */
const packages = ["faster-whisper==1.2.1", "ctranslate2==4.9.4", "av<17"];
const files = {
  ...whisperRepositories.base.files,
  "preprocessor_config.json": "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666",
  "tokenizer.json": "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
};
const script = join(import.meta.dirname, "faster-whisper.py");
const progress = console.error;

/** CTranslate2 and the two libraries under it each choose their own instructions. */
const heldToAvx2 = { CT2_FORCE_CPU_ISA: "AVX2", ONEDNN_MAX_CPU_ISA: "AVX2", MKL_ENABLE_INSTRUCTIONS: "AVX2" };

async function install({ directory, scratch }: { directory: string; scratch: string }) {
  const python = join(directory, "bin/python");
  await createCondaEnvironment({ prefix: directory, scratch, packages: ["python=3.12", "pip"], progress });
  await run(python, ["-I", "-m", "pip", "install", ...packages]);
  for (const file of Object.keys(files))
    await saveModelFile({ ...whisperRepositories.base, files }, file, scratch, progress);
  await run(python, ["-I", script, "convert", scratch, join(directory, "model")]);
}

/** faster-whisper on the same weights as ours: int8, greedy, and loaded until it is disposed of. */
export async function startFasterWhisper(): Promise<{ transcribe: Transcriber } & Disposable> {
  const folder = await installOnce({ name: `faster-whisper-1.2.1-base`, title: "faster-whisper", install }, progress);
  const child = spawn(join(folder, "bin/python"), ["-I", script, "serve", join(folder, "model"), `${threads}`], {
    env: { ...process.env, ...heldToAvx2 },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async transcribe(path) {
      child.stdin.write(`${path}\n`);
      return JSON.parse((await answers.next()).value);
    },
    [Symbol.dispose]: () => void child.stdin.end(),
  };
}
