import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { modelCacheName, type Repository, readModelFile, streamModelFile } from "@mediabus/toolchain/hub";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { readTensors } from "@mediabus/toolchain/safetensors";
import { convertParakeet } from "./parakeet-file.ts";

/** By NVIDIA, under CC BY 4.0. */
export const parakeetRepository = {
  name: "nvidia/parakeet-tdt-0.6b-v3",
  revision: "541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
  files: {
    "tokenizer.json": "bd321b096832a3f270bd3b2a88823957920f1a5c5ada71114a26ea729d0cbe91",
    "model.safetensors": "3a2026366188c8c68598edbbff92f8d11590a08e0ae2e6775544e7b07d6a5e11",
  },
} satisfies Repository;

const fileName = "parakeet-tdt-0.6b-v3.bin";

/** Raise the last number with any change to the conversion. */
function cacheName(): string {
  return modelCacheName("parakeet-tdt-0.6b-v3-q8-2", parakeetRepository);
}

/** Where the model is, or will be. */
export function parakeetModelPath(): string {
  return join(cachePath(cacheName()), fileName);
}

/** Gives the model's file. NVIDIA's 2.5 GB are converted to 8 bits as they arrive. */
export async function ensureParakeetModel(progress: Progress): Promise<string> {
  const install = async ({ directory }: { directory: string }): Promise<void> => {
    const tokenizer = await readModelFile(parakeetRepository, "tokenizer.json", progress);
    const tensors = readTensors(streamModelFile(parakeetRepository, "model.safetensors", progress));
    await writeFile(join(directory, fileName), convertParakeet(tokenizer.toString(), tensors));
  };
  await installOnce({ name: cacheName(), title: "the Parakeet model", install }, progress);
  return parakeetModelPath();
}
