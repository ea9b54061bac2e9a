import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "@mediabus/toolchain/package-path";
import { scratchFolder } from "./scratch-folder.ts";

/** A checkout with the real launcher and build but a few lines for a product, so that a test may change and break it. */
export function tinyCheckout(files: Record<string, string>) {
  const root = scratchFolder();
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const folder of ["packages/local/src/build", "packages/local/src/launcher", "packages/toolchain/src"]) {
    cpSync(packagePath(folder), join(root, folder), { recursive: true });
  }
  const manifest = {
    name: "tiny",
    type: "module",
    scripts: { start: "node packages/local/src/launcher/mediabus.js demo" },
    devDependencies: { esbuild: `file:${packagePath("node_modules/esbuild")}` },
  };
  write("package.json", JSON.stringify(manifest));
  write("packages/functions/src/handlers/idle.ts", "export const handler = () => {};");
  write("package-lock.json", JSON.stringify({ name: "tiny", lockfileVersion: 3, packages: {} }));
  for (const [path, text] of Object.entries(files)) write(path, text);
  return { root, write };
}
