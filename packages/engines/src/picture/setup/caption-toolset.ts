import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { modelCacheName, type Repository, readModelFile, streamModelFile } from "@mediabus/toolchain/hub";
import { ifAvailable } from "@mediabus/toolchain/if-available";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { readTensors } from "@mediabus/toolchain/safetensors";
import { sideBySide, type Toolset } from "@mediabus/toolchain/toolset";
import { kernelProgram } from "../../native/program.ts";
import { convertSmolVlm } from "./smolvlm-file.ts";

/** By Hugging Face, under Apache 2.0. */
export const smolVlm = {
  name: "HuggingFaceTB/SmolVLM-500M-Instruct",
  revision: "753c1752602b5e739af7a7fa6947a635051897a3",
  files: {
    "tokenizer.json": "5ece781dc8d2b2f3e2f289ca0ae50b17cfc27dd27bfe7971bb8241e0b964331a",
    "model.safetensors": "d05b567eeaf534e83d375551f068ed57b5f52d37c657197f644af5ef9db091a2",
  },
} satisfies Repository;

const modelFile = "smolvlm.bin";

export function captionToolset(): Toolset {
  const program = kernelProgram("captioner", "the captioner", "picture/native");
  const model = modelName();
  return {
    tools: {
      captionerPath: { ...program, imagePath: "bin/captioner" },
      captionModelPath: {
        path: join(cachePath(model), modelFile),
        name: "SmolVLM model",
        version: "500M",
        imagePath: "share/smolvlm/model.bin",
        ensure: ensureModel,
        isModel: true,
      },
    },
    install: (progress) =>
      ifAvailable(model, () => sideBySide([program.ensure(progress), ensureModel(progress)]), progress),
    parts: { captioner: (progress) => ifAvailable(model, () => program.ensure(progress), progress) },
  };
}

/** A handler on the local stack has no file of the package, so it can fetch the model but not build the program. */
export function installCaptionModel(progress: Progress): Promise<void> {
  return ifAvailable(modelName(), () => ensureModel(progress), progress);
}

/** Raise the last number with any change to the conversion, or to how a matrix is packed. */
const modelName = (): string => modelCacheName("smolvlm-500m-q8-1", smolVlm);

/** The makers' 1 GB are converted to 8 bits as they arrive, and never reach the disk. */
function ensureModel(progress: Progress): Promise<string> {
  const install = async ({ directory }: { directory: string }): Promise<void> => {
    const tokenizer = await readModelFile(smolVlm, "tokenizer.json", progress);
    const tensors = readTensors(streamModelFile(smolVlm, "model.safetensors", progress));
    await writeFile(join(directory, modelFile), convertSmolVlm(tokenizer.toString(), tensors));
  };
  return installOnce({ name: modelName(), title: "the SmolVLM model", install }, progress);
}
