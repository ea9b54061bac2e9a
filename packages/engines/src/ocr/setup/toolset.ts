import { readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { createCondaEnvironment } from "@mediabus/toolchain/conda";
import { ifAvailable } from "@mediabus/toolchain/if-available";
import { installOnce } from "@mediabus/toolchain/install-once";
import { packagePath } from "@mediabus/toolchain/package-path";
import type { Progress } from "@mediabus/toolchain/progress";
import { sideBySide, type Toolset } from "@mediabus/toolchain/toolset";
import { tesseractLanguages } from "../tesseract/languages.ts";
import { ensureOnnxRuntime, onnxRuntimeName, onnxRuntimeVersion } from "./onnx-runtime.ts";
import { ensurePpOcrModels, ppOcrModelsName } from "./pp-ocr-models.ts";

const tesseractVersion = "5.5.3";
/** Raise the last number with any change to the languages. */
const tesseractName = `tesseract-${tesseractVersion}-4`;

/** What `readText` needs. All but the host are folders. */
export function ocrToolset(): Toolset {
  const models = ppOcrModelsName();
  return {
    tools: {
      tesseractPath: {
        path: cachePath(tesseractName),
        name: "Tesseract",
        version: tesseractVersion,
        imagePath: "lib/tesseract",
        ensure: ensureTesseract,
      },
      ocrModelsPath: {
        path: cachePath(models),
        name: "PP-OCR model",
        version: "v6 small",
        imagePath: "share/pp-ocr",
        ensure: ensurePpOcrModels,
        isModel: true,
      },
      onnxRuntimePath: {
        path: cachePath(onnxRuntimeName),
        version: onnxRuntimeVersion,
        imagePath: "lib/onnxruntime",
        ensure: ensureOnnxRuntime,
      },
      ocrHostPath: { path: packagePath("packages/engines/src/ocr/pp-ocr/host.mjs"), imagePath: "lib/pp-ocr.mjs" },
    },
    install: installOcr,
  };
}

/** A handler on the local stack may call this, so it needs no file of the package. */
export function installOcr(progress: Progress): Promise<void> {
  const ensurePpOcr = (): Promise<unknown> => ensurePpOcrModels(progress).then(() => ensureOnnxRuntime(progress));
  return sideBySide([ensureTesseract(progress), ifAvailable(ppOcrModelsName(), ensurePpOcr, progress)]);
}

function ensureTesseract(progress: Progress): Promise<string> {
  const install = async ({ directory, scratch }: { directory: string; scratch: string }): Promise<void> => {
    await createCondaEnvironment({ prefix: directory, scratch, packages: [`tesseract=${tesseractVersion}`], progress });
    // Four fifths of the package are languages and files for developers.
    const remove = async (folder: string, isNeeded: (name: string) => boolean): Promise<void> => {
      const names = (await readdir(join(directory, folder))).filter((name) => !isNeeded(name));
      for (const name of names) await rm(join(directory, folder, name), { recursive: true });
    };
    await remove(".", (name) => ["bin", "lib", "share"].includes(name));
    await remove("bin", (name) => name === "tesseract");
    await remove("lib", (name) => /\.(so|dylib)\b/.test(name));
    await remove("share", (name) => ["tessdata", "licenses"].includes(name));
    await remove("share/tessdata", (name) => tesseractLanguages.includes(basename(name, ".traineddata")));
  };
  return installOnce({ name: tesseractName, title: `Tesseract ${tesseractVersion}`, install }, progress);
}
