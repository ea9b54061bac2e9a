import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { modelCacheName, type Repository, readModelFile } from "@mediabus/toolchain/hub";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { sideBySide, type Toolset } from "@mediabus/toolchain/toolset";
import { readCheckpoint } from "@mediabus/toolchain/torch-checkpoint";
import { kernelProgram } from "../../native/program.ts";
import { convertCampPlus } from "./campplus-file.ts";

/** By 3D-Speaker, under Apache 2.0. */
export const campPlus = {
  hub: "modelscope",
  name: "iic/speech_campplus_sv_zh_en_16k-common_advanced",
  revision: "v1.0.0",
  files: { "campplus_cn_en_common.pt": "92f29b94e6948786a26778c9e302525d185bb08c8b9f5252ed98776902840199" },
} satisfies Repository;

const modelFile = "campplus.bin";

/** Raise the last number with any change to the conversion, or to how a matrix is packed. */
export const speakerModelName = (): string => modelCacheName("campplus-q8-1", campPlus);

export function speakersToolset(): Toolset {
  const printer = kernelProgram("voice-printer", "the voice printer", "speakers/native");
  const install = (progress: Progress): Promise<void> =>
    sideBySide([printer.ensure(progress), ensureSpeakerModel(progress)]);
  return {
    tools: {
      voicePrinterPath: { ...printer, imagePath: "bin/voice-printer" },
      speakerModelPath: {
        path: join(cachePath(speakerModelName()), modelFile),
        imagePath: "share/campplus/model.bin",
        ensure: ensureSpeakerModel,
        isModel: true,
      },
    },
    install,
    parts: { "voice-printer": printer.ensure },
  };
}

export function ensureSpeakerModel(progress: Progress): Promise<string> {
  const install = async ({ directory }: { directory: string }): Promise<void> => {
    const checkpoint = await readModelFile(campPlus, "campplus_cn_en_common.pt", progress);
    await writeFile(join(directory, modelFile), convertCampPlus(readCheckpoint(checkpoint)));
  };
  return installOnce({ name: speakerModelName(), title: "the CAM++ model", install }, progress);
}
