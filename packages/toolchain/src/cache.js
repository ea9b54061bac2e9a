import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** @returns {string} */
export function cacheDirectory() {
  const { MEDIABUS_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  if (MEDIABUS_CACHE_DIR) return resolve(MEDIABUS_CACHE_DIR);
  const usersCaches = process.platform === "darwin" ? "Library/Caches" : ".cache";
  return resolve(XDG_CACHE_HOME || join(homedir(), usersCaches), "mediabus");
}

/**
 * Where a tool is, or will be. That path exists only once the tool is complete.
 * @param {string} name
 * @returns {string}
 */
export function cachePath(name) {
  return join(cacheDirectory(), name);
}

/**
 * @param {string} name
 * @returns {boolean}
 */
export function isInstalled(name) {
  return existsSync(cachePath(name));
}
