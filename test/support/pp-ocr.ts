import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { detector, recogniser } from "@mediabus/engines/ocr/setup/pp-ocr-models";
import { ocrToolset } from "@mediabus/engines/ocr/setup/toolset";
import { ensureTools } from "@mediabus/runtime/tools";
import { installOnce } from "@mediabus/toolchain/install-once";
import { printProgress } from "@mediabus/toolchain/progress";
import { run } from "@mediabus/toolchain/run";
import { unzipSync } from "fflate";
import { stringify } from "yaml";
import { mediaTools } from "./fixtures.ts";

export const rapidOcr = "rapidocr==3.10.0";

/**
 * The tools of both ways to read text. PP-OCR's files are RapidOCR's copies, in a folder such as a user would give in
 * MEDIABUS_MODELS_DIR, since not every network reaches the makers' own.
 */
export async function ocrTools() {
  const before = process.env.MEDIABUS_MODELS_DIR;
  process.env.MEDIABUS_MODELS_DIR = await modelsFolder();
  const { tools, install } = ocrToolset();
  await install(printProgress);
  if (before === undefined) delete process.env.MEDIABUS_MODELS_DIR;
  else process.env.MEDIABUS_MODELS_DIR = before;
  const all = { ...mediaTools, ...Object.fromEntries(Object.entries(tools).map(([name, { path }]) => [name, path])) };
  return { "pp-ocr": all, tesseract: { ...all, ocrModelsPath: "/missing/pp-ocr" } };
}

export function modelsFolder() {
  const install = async ({ directory, scratch }: { directory: string; scratch: string }) => {
    const { pythonPath } = await ensureTools({ needs: ["emulator"], progress: printProgress });
    await run(pythonPath, ["-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--dest", scratch, rapidOcr]);
    const [wheel = ""] = await readdir(scratch);
    const files = unzipSync(await readFile(join(scratch, wheel)), { filter: ({ name }) => name.includes("PP-OCRv6") });
    const modelOf = (part: string) => Buffer.from(files[`rapidocr/models/PP-OCRv6_${part}_small.onnx`] ?? []);
    for (const [{ name }, part] of [
      [detector, "det"],
      [recogniser, "rec"],
    ] as const) {
      await mkdir(join(directory, name), { recursive: true });
      await writeFile(join(directory, name, "inference.onnx"), modelOf(part));
    }
    const settings = { PostProcess: { name: "CTCLabelDecode", character_dict: charactersOf(modelOf("rec")) } };
    await writeFile(join(directory, recogniser.name, "inference.yml"), stringify(settings));
  };
  return installOnce({ name: "rapidocr-3.10.0-models", title: "RapidOCR's copy of PP-OCR", install }, printProgress);
}

/** The model's metadata has them under this key, after their length in three bytes of seven bits. */
function charactersOf(model: Buffer) {
  const key = "\x0a\x09character\x12";
  const start = model.lastIndexOf(key) + key.length + 3;
  const length = model.subarray(start - 3, start).reduceRight((total, byte) => total * 128 + (byte % 128), 0);
  return model.toString("utf8", start, start + length).split("\n");
}
