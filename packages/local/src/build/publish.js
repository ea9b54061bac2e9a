import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "../../../toolchain/src/package-path.js";

/** @import { Output } from "./outputs.js" */

/** @typedef {{ files: Map<string, string | Uint8Array>, inputs: string[] }} Built */

/**
 * Swaps a new build in under running programs. Chunks are named by their content and the entry is replaced last,
 * so a reader finds the old build or the new one, whole.
 * @param {Output} output
 * @param {Built["files"]} files
 * @param {number} keepSince Files of earlier builds that were written since then stay, for programs that still run them.
 * @returns {void}
 */
export function publish({ file, folder }, files, keepSince) {
  const entryLast = [...files].sort(([a], [b]) => Number(a === file) - Number(b === file));
  for (const [path, contents] of entryLast) replaceFile(path, contents);
  for (const name of readdirSync(packagePath(folder), { recursive: true, encoding: "utf8" })) {
    const path = join(folder, name);
    const stats = statSync(packagePath(path));
    if (stats.isFile() && !files.has(path) && stats.mtimeMs < keepSince) rmSync(packagePath(path));
  }
}

/**
 * @param {string} path Relative to the package.
 * @param {string | Uint8Array} contents
 * @returns {void}
 */
export function replaceFile(path, contents) {
  const draft = packagePath(`dist/.draft-${process.pid}`);
  mkdirSync(dirname(packagePath(path)), { recursive: true });
  writeFileSync(draft, contents);
  renameSync(draft, packagePath(path));
}
