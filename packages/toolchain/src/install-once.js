import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { cacheDirectory, cachePath, isInstalled } from "./cache.js";
import { hasEnded, ignoring, thisProcess, withLock } from "./lock.js";

/** @import { Progress } from "./progress.js" */

/**
 * @typedef {object} Recipe
 * @property {string} name The folder in the cache. It holds every version that the content depends on.
 * @property {string} title What the user is told is being set up.
 * @property {(folders: { directory: string, scratch: string }) => Promise<void>} install
 *   Fills `directory`, which is never moved. `scratch` is deleted afterwards.
 */

/**
 * Gives a tool's folder, installing the tool first if need be.
 *
 * Each attempt fills a folder of its own, and the completion marker is a link to it. So neither a second setup nor
 * a compiler that outlives a killed one can touch the files in use, and conda prefixes, which cannot be moved, stay put.
 * @param {Recipe} recipe
 * @param {Progress} progress
 * @returns {Promise<string>}
 */
export async function installOnce(recipe, progress) {
  const { name, title } = recipe;
  if (isInstalled(name)) return cachePath(name);
  if (process.platform === "win32") throw new Error("mediabus runs on Linux and macOS. On Windows, run it in WSL.");
  try {
    mkdirSync(cacheDirectory(), { recursive: true });
    await withLock(
      cachePath(`${name}.lock`),
      async () => (isInstalled(name) ? undefined : attempt(recipe, progress)),
      () => progress(`Waiting for another setup of ${title}`),
    );
  } catch (cause) {
    throw new Error(`Could not set up ${title} in ${cacheDirectory()}: ${explain(cause)}`, { cause });
  }
  return cachePath(name);
}

/**
 * @param {Recipe} recipe
 * @param {Progress} progress
 * @returns {Promise<void>}
 */
async function attempt({ name, title, install }, progress) {
  progress(`Setting up ${title} (first use only)`);
  const startedAt = Date.now();
  await removeAbandoned(name);
  const prefix = cachePath(`${name}_${thisProcess}_`);
  const [directory, scratch] = [mkdtempSync(prefix), mkdtempSync(prefix)];
  try {
    chmodSync(directory, 0o755);
    await install({ directory, scratch });
    ignoring("EEXIST", () => symlinkSync(basename(directory), cachePath(name)));
  } finally {
    await removeUnlessInUse(name, scratch);
    await removeUnlessInUse(name, directory);
  }
  progress(`Set up ${title} in ${Math.round((Date.now() - startedAt) / 1000)} s`);
}

/**
 * Clears what killed setups left, and a link whose folder the user deleted.
 * @param {string} name
 * @returns {Promise<void>}
 */
async function removeAbandoned(name) {
  const linked = linkedFolder(name);
  if (linked && !existsSync(linked)) rmSync(cachePath(name), { force: true });
  for (const entry of readdirSync(cacheDirectory())) {
    if (entry.startsWith(`${name}_`) && hasEnded(entry.slice(name.length + 1))) {
      await removeUnlessInUse(name, cachePath(entry));
    }
  }
}

/**
 * @param {string} name
 * @param {string} folder
 * @returns {Promise<void>}
 */
async function removeUnlessInUse(name, folder) {
  // A folder that an orphaned process still writes to can resist deletion, which costs only disk space.
  if (folder !== linkedFolder(name)) await rm(folder, { recursive: true, force: true }).catch(() => {});
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
function linkedFolder(name) {
  return ignoring("ENOENT", () => join(cacheDirectory(), readlinkSync(cachePath(name))));
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function explain(error) {
  const { code = "", message } = /** @type {NodeJS.ErrnoException} */ (error);
  const isFolderFault = ["EACCES", "EROFS", "ENOSPC", "ENOTDIR", "EEXIST"].includes(code);
  return isFolderFault
    ? `${message}. Set MEDIABUS_CACHE_DIR to a folder that you can write to, with 7 GB free.`
    : message;
}
