import { constants, cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Config } from "@mediabus/core/config";

// Each stage gets only what it runs, so that an edit elsewhere installs nothing again. The package's `files` must hold it all.

const forSetUp = [
  ...["core", "engines", "functions", "runtime", "toolchain"].map((name) => `packages/${name}/package.json`),
  "packages/core/src/tools.ts",
  "packages/functions/src/image",
  "packages/runtime/src/tools.ts",
  "packages/toolchain/src",
];
const engines = "packages/engines/src";
const setsUpEngines =
  /(^|\/)(setup\/.*|index|engines|models|languages|native\/(pack-matrix|program|sources|weights-file))\.ts$/;
// The last is how the bundles find their package.
const forServe = [
  "package.json",
  "dist/cli.js",
  "dist/cli",
  "dist/web",
  "packages/cli/sample",
  "packages/toolchain/src/package-path.js",
];
const placeForSetup = "# The component's `imageSetup` goes here.";

interface ImageContents {
  /** The mediabus package, which is only read: it may be in a store that other projects share. */
  packageRoot: string;
  config: Config;
  target: "worker" | "serve";
  /** For workers that have no room for PP-OCR. */
  ocr?: "pp-ocr" | "tesseract";
  imageSetup?: string;
}

/** Fills a folder with the Dockerfile and all that it copies. */
export function writeImageContext(folder: string, contents: ImageContents): void {
  const { packageRoot, config, target, imageSetup } = contents;
  function copy(path: string, into: string, isWanted = (_file: string) => true): void {
    const from = join(packageRoot, path);
    const filter = (file: string): boolean =>
      statSync(file).isDirectory() || (!file.endsWith(".test.ts") && isWanted(relative(from, file)));
    cpSync(from, join(folder, into, path), { recursive: true, dereference: true, filter });
  }

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "own-models"), { recursive: true });
  for (const path of [...forSetUp, "dist/document-parser"]) copy(path, ".");
  copy(engines, ".", (file) => setsUpEngines.test(file));
  copy(engines, "native", (file) => !file.endsWith(".ts"));
  if (target === "serve") for (const path of forServe) copy(path, "serve");
  else {
    copy("dist/handlers/worker", ".");
    writeFileSync(join(folder, "dist/config.json"), JSON.stringify(config));
  }
  const ownModels = process.env.MEDIABUS_MODELS_DIR;
  if (ownModels)
    cpSync(ownModels, join(folder, "own-models"), {
      recursive: true,
      dereference: true,
      mode: constants.COPYFILE_FICLONE,
    });

  const dockerfile = readFileSync(join(packageRoot, "packages/functions/Dockerfile"), "utf8")
    .replace("ARG SPEECH_MODEL=auto", `ARG SPEECH_MODEL=${config.media.audio.localModel}`)
    .replace('ARG LEFT_OUT=""', `ARG LEFT_OUT="${modelsTurnedOff(contents).join(" ")}"`);
  writeFileSync(join(folder, "Dockerfile"), dockerfile.split(placeForSetup).join(imageSetup ?? ""));
}

function modelsTurnedOff({ config: { media }, ocr }: ImageContents): string[] {
  const readsPrint = media.image.ocr !== "never" || (media.document.enabled && media.document.localFallback);
  return [
    ...(media.image.localCaption ? [] : ["captionModelPath"]),
    ...(readsPrint && ocr !== "tesseract" ? [] : ["ocrModelsPath"]),
    ...(media.audio.localSpeakers ? [] : ["speakerModelPath"]),
  ];
}
