import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";

/** @import { Progress } from "./progress.js" */

const reportEveryMs = 3_000;

/**
 * Saves a pinned file, and throws unless it has the expected hash. Call it from a recipe, which discards failures.
 * @param {{ url: string, path: string, sha256: string, progress: Progress }} file `sha256` is in hexadecimal.
 * @returns {Promise<void>}
 */
export async function downloadFile({ url, path, sha256, progress }) {
  const { origin, pathname } = new URL(url);
  const hash = createHash("sha256");
  let bytes = 0;
  const reporter = setInterval(() => progress(`  ${basename(pathname)}: ${Math.round(bytes / 1e6)} MB`), reportEveryMs);
  try {
    const { ok, status, body } = await fetch(url);
    if (!ok || !body) throw new Error(`HTTP ${status}`);
    await pipeline(async function* () {
      for await (const chunk of body) {
        hash.update(chunk);
        bytes += chunk.length;
        yield chunk;
      }
    }, createWriteStream(path));
  } catch (error) {
    const { message, cause } = /** @type {Error} */ (error);
    const reason = (cause instanceof Error && cause.message) || message;
    throw new Error(
      `${origin}${pathname} could not be downloaded (${reason}). Check the connection and try again; behind a proxy, set NODE_USE_ENV_PROXY=1.`,
      { cause: error },
    );
  } finally {
    clearInterval(reporter);
  }
  if (hash.digest("hex") !== sha256) {
    throw new Error(`${origin}${pathname} is not the pinned file: its SHA-256 differs. Try again on another network.`);
  }
}
