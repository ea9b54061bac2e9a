import { existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { nodePath } from "../../../toolchain/src/node.js";
import { packagePath } from "../../../toolchain/src/package-path.js";

/** @import { Progress } from "../../../toolchain/src/progress.js" */

const wantedLock = packagePath("package-lock.json");
/** npm writes this last, so an interrupted install has none. */
const installedLock = packagePath("node_modules/.package-lock.json");

/** npm never packs the lock file. */
export const isCheckout = existsSync(wantedLock);

/**
 * PATH for the project's own scripts, with Node 24 ahead of the machine's.
 * @returns {string}
 */
export function developmentPath() {
  return [dirname(nodePath()), packagePath("node_modules/.bin"), process.env.PATH].join(delimiter);
}

/**
 * @param {Progress} progress
 * @returns {Promise<void>}
 */
export async function ensureDependencies(progress) {
  if (hasDependencies()) return;
  const { withLock } = await import("../../../toolchain/src/lock.js");
  const { run } = await import("../../../toolchain/src/run.js");
  await withLock(packagePath(".install.lock"), async () => {
    if (hasDependencies()) return;
    progress("Installing npm packages");
    const flags = ["--no-save", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
    await run("npm", ["install", ...flags], { cwd: packagePath(), env: { PATH: developmentPath() } });
  });
}

/** @returns {boolean} */
function hasDependencies() {
  if (!existsSync(installedLock)) return false;
  if (statSync(installedLock).mtimeMs > statSync(wantedLock).mtimeMs) return true;
  const installed = packagesIn(installedLock);
  return Object.entries(packagesIn(wantedLock)).every(
    ([path, { version, optional }]) =>
      path === "" || (installed[path] ? installed[path].version === version : optional),
  );
}

/**
 * @param {string} lock
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lock) {
  return JSON.parse(readFileSync(lock, "utf8")).packages;
}
