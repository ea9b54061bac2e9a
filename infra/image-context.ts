import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "@mediabus/core/config";

/** Only what set-up runs, so that an edit elsewhere installs nothing again. The package's `files` must hold them all. */
const copied = [
  ...["core", "engines", "functions", "runtime", "toolchain"].map((name) => `packages/${name}/package.json`),
  "packages/core/src/tools.ts",
  "packages/engines/src",
  "packages/functions/src/image",
  "packages/runtime/src/tools.ts",
  "packages/toolchain/src",
  "dist/document-parser",
  "dist/handlers/worker",
];
const placeForSetup = "# The component's `imageSetup` goes here.";

interface ImageContents {
  /** The mediabus package, which is only read: it may be in a store that other projects share. */
  packageRoot: string;
  config: Config;
  imageSetup?: string;
}

/** Fills a folder with the Dockerfile and all that it copies. */
export function writeImageContext(folder: string, { packageRoot, config, imageSetup }: ImageContents): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const path of copied) {
    cpSync(join(packageRoot, path), join(folder, path), {
      recursive: true,
      dereference: true,
      filter: (file) => !file.endsWith(".test.ts"),
    });
  }
  writeFileSync(join(folder, "dist/config.json"), JSON.stringify(config));
  const dockerfile = readFileSync(join(packageRoot, "packages/functions/Dockerfile"), "utf8");
  writeFileSync(join(folder, "Dockerfile"), dockerfile.split(placeForSetup).join(imageSetup ?? ""));
}
