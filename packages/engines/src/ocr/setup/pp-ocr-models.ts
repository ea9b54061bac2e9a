import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { modelCacheName, type Repository, readModelFile, streamModelFile } from "@mediabus/toolchain/hub";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";

/** By PaddlePaddle, under Apache 2.0. */
export const detector = {
  name: "PaddlePaddle/PP-OCRv6_small_det_onnx",
  revision: "28fe5895c24fd108c19eb3e8479f4ab385fbfc62",
  files: { "inference.onnx": "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e" },
} satisfies Repository;

export const recogniser = {
  name: "PaddlePaddle/PP-OCRv6_small_rec_onnx",
  revision: "b8f84f0b80c529de40b4fbb3544b84fa7233a513",
  files: {
    "inference.onnx": "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
    "inference.yml": "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
  },
} satisfies Repository;

const characterCount = 18_708;

export function ppOcrModelsName(): string {
  return modelCacheName(modelCacheName("pp-ocr-v6-small-1", detector), recogniser);
}

/** Gives the folder of the two networks and their alphabet. */
export function ensurePpOcrModels(progress: Progress): Promise<string> {
  const install = async ({ directory }: { directory: string }): Promise<void> => {
    const characters = charactersIn((await readModelFile(recogniser, "inference.yml", progress)).toString());
    // With one missing, every later class would be written as its neighbour.
    if (characters.length !== characterCount) {
      throw new Error(`inference.yml lists ${characters.length} characters, and the model has ${characterCount}.`);
    }
    await writeFile(join(directory, "characters.txt"), characters.join("\n"));
    await writeFile(join(directory, "detector.onnx"), streamModelFile(detector, "inference.onnx", progress));
    await writeFile(join(directory, "recogniser.onnx"), streamModelFile(recogniser, "inference.onnx", progress));
  };
  return installOnce({ name: ppOcrModelsName(), title: "the PP-OCR model", install }, progress);
}

/** The list `character_dict`, which has an item on each line. Set-up runs in the image's build, with no YAML library. */
export function charactersIn(yaml: string): string[] {
  const [, list = ""] = /character_dict:\n((?: *- [^\n]+(?:\n|$))+)/.exec(yaml.replaceAll("\r\n", "\n")) ?? [];
  return [...list.matchAll(/ *- ([^\n]+)/g)].map(([, item = ""]) => {
    if (item.startsWith("'")) return item.slice(1, -1).replaceAll("''", "'");
    if (!item.startsWith('"')) return item;
    return item.slice(1, -1).replace(/\\(?:[xuU](\p{AHex}+)|(.))/gu, (_, code: string | undefined, letter: string) => {
      if (code) return String.fromCodePoint(Number.parseInt(code, 16));
      return letter === "_" ? "\u00a0" : letter;
    });
  });
}
