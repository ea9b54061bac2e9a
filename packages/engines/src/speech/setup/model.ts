import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { modelCacheName, type Repository, readModelFile, streamModelFile } from "@mediabus/toolchain/hub";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { readTensors } from "@mediabus/toolchain/safetensors";
import { convertWhisper } from "./ggml-file.ts";

export type WhisperSize = keyof typeof whisperRepositories;

const vocabulary = "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9";

/** OpenAI's multilingual models. */
export const whisperRepositories = {
  tiny: {
    name: "openai/whisper-tiny",
    revision: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    files: {
      "config.json": "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
      "vocab.json": vocabulary,
      "model.safetensors": "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
    },
  },
  base: {
    name: "openai/whisper-base",
    revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
    files: {
      "config.json": "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
      "vocab.json": vocabulary,
      "model.safetensors": "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    },
  },
  small: {
    name: "openai/whisper-small",
    revision: "973afd24965f72e36ca33b3055d56a652f456b4d",
    files: {
      "config.json": "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
      "vocab.json": vocabulary,
      "model.safetensors": "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    },
  },
  turbo: {
    name: "openai/whisper-large-v3-turbo",
    revision: "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
    files: {
      "config.json": "c5b526b3e3cd64cd8940dabb45e8ba726629e22d8ed389c29b552f9140daf04a",
      "vocab.json": "e2aa043ef015641d363d8288e7c241c85e36a5c761fb303598e0710233344387",
      "model.safetensors": "542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1",
    },
  },
} satisfies Record<string, Repository>;

/** Raise the last number with any change to what the conversion gives. */
function cacheName(size: WhisperSize): string {
  return modelCacheName(`whisper-${size}-q8-1`, whisperRepositories[size]);
}

function fileName(size: WhisperSize): string {
  return `ggml-${size}-q8_0.bin`;
}

/** Where the model is, or will be. */
export function whisperModelPath(size: WhisperSize): string {
  return join(cachePath(cacheName(size)), fileName(size));
}

/** Gives the model's file. The weights are converted to 8 bits as they arrive. */
export async function ensureWhisperModel(size: WhisperSize, progress: Progress): Promise<string> {
  const repository = whisperRepositories[size];
  const install = async ({ directory }: { directory: string }): Promise<void> => {
    const config = JSON.parse(String(await readModelFile(repository, "config.json", progress)));
    const tokens = JSON.parse(String(await readModelFile(repository, "vocab.json", progress)));
    const tensors = readTensors(streamModelFile(repository, "model.safetensors", progress));
    await writeFile(join(directory, fileName(size)), convertWhisper(config, tokens, tensors));
  };
  await installOnce({ name: cacheName(size), title: `the Whisper ${size} model`, install }, progress);
  return whisperModelPath(size);
}
