import { join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { downloadFile } from "@mediabus/toolchain/download";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { convertModel } from "./ggml-file.ts";

export const whisperModelSizes = ["tiny", "base", "small"] as const;
type WhisperModelSize = (typeof whisperModelSizes)[number];

/** The SHA-256 of each file that we take from OpenAI's repositories. */
const commonFiles = {
  "preprocessor_config.json": "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666",
  "vocab.json": "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9",
};
const ownFiles: Record<WhisperModelSize, Record<string, string>> = {
  tiny: {
    "config.json": "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
    "model.safetensors": "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
  },
  base: {
    "config.json": "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
    "model.safetensors": "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
  },
  small: {
    "config.json": "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
    "model.safetensors": "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
  },
};

/** Raise the last number with any change to the conversion. */
function whisperModelName(size: WhisperModelSize): string {
  return `whisper-${size}-q8-1`;
}

export function whisperModelPath(size: WhisperModelSize): string {
  return join(cachePath(whisperModelName(size)), fileName(size));
}

/** Gives the model's file, which is OpenAI's multilingual weights converted to 8 bits on this machine. */
export async function ensureWhisperModel(size: WhisperModelSize, progress: Progress): Promise<string> {
  const install = async ({ directory, scratch }: { directory: string; scratch: string }): Promise<void> => {
    await downloadOriginal(size, scratch, progress);
    await convertModel(scratch, join(directory, fileName(size)));
  };
  await installOnce({ name: whisperModelName(size), title: `the Whisper ${size} model`, install }, progress);
  return whisperModelPath(size);
}

export async function downloadOriginal(size: WhisperModelSize, folder: string, progress: Progress): Promise<void> {
  for (const [name, sha256] of Object.entries({ ...commonFiles, ...ownFiles[size] })) {
    await downloadFile({ url: originalUrl(size, name), path: join(folder, name), sha256, progress });
  }
}

/** HF_ENDPOINT is how Hugging Face's own clients are pointed at a mirror. */
export function originalUrl(size: WhisperModelSize, name: string): string {
  return `${process.env.HF_ENDPOINT || "https://huggingface.co"}/openai/whisper-${size}/resolve/main/${name}`;
}

function fileName(size: WhisperModelSize): string {
  return `ggml-${size}-q8_0.bin`;
}
