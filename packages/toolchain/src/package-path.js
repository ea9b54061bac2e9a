import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** This code runs from source and from bundles at other depths, so it looks upwards for a file that always ships. */
const landmark = "packages/toolchain/src/package-path.js";

/** @type {string | undefined} */
let root;

/**
 * A path inside the mediabus package, be that a checkout or an installed copy.
 * @param {string[]} parts
 * @returns {string}
 */
export function packagePath(...parts) {
  root ??= findRoot(dirname(fileURLToPath(import.meta.url)));
  return join(root, ...parts);
}

/**
 * @param {string} folder
 * @returns {string}
 */
function findRoot(folder) {
  if (existsSync(join(folder, landmark))) return folder;
  if (dirname(folder) === folder) throw new Error("Files of the mediabus package are missing. Install it again.");
  return findRoot(dirname(folder));
}
