import { createHash } from "node:crypto";
import { appendFileSync, createReadStream, existsSync, mkdirSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** @import { Progress } from "./progress.js" */

/**
 * @typedef {object} PinnedFile
 * @property {string} url
 * @property {string} sha256 In hexadecimal.
 * @property {Progress} progress
 * @property {number} [stallMs] How long the server may send nothing before it is asked again.
 * @property {string} [partPath] Holds the bytes until all have come, so that a later process goes on from there.
 */

const reportEveryMs = 3_000;
/** Tries in a row that may bring nothing new. */
const maxFruitlessTries = 7;
/** A pause is twice the one before. The more has come, the longer we wait to keep it: up to two minutes in all. */
const firstPauseMs = (/** @type {number} */ receivedBytes) => Math.min(2_000, 10 + receivedBytes / 50_000);

const pastTheEnd = "HTTP 416";

/** An answer that no further try would change. */
class PermanentHttpError extends Error {}

/**
 * Saves a pinned file, and throws unless it has the expected hash. Call it from a recipe, which discards failures.
 * @param {PinnedFile & { path: string }} file
 * @returns {Promise<void>}
 */
export async function downloadFile({ path, ...file }) {
  await writeFile(path, streamDownload(file));
}

/**
 * Gives a pinned file's bytes as they come, going on from where a connection broke. A wrong hash is thrown after the
 * last chunk, so read to the end before trusting any.
 * @param {PinnedFile} file
 * @returns {AsyncGenerator<Uint8Array>}
 */
export async function* streamDownload({ url, sha256, progress, stallMs = 60_000, partPath }) {
  const { origin, pathname } = new URL(url);
  const hash = createHash("sha256");
  const isWhole = () => hash.copy().digest("hex") === sha256;
  const bytes = { received: 0, total: 0 };
  const reporter = setInterval(() => progress(`  ${basename(pathname)}: ${describe(bytes)}`), reportEveryMs);
  // Whoever stops reading has found fault with the bytes, so only a broken download keeps them.
  let isBroken = false;
  try {
    if (partPath) mkdirSync(dirname(partPath), { recursive: true });
    for await (const chunk of partPath && existsSync(partPath) ? createReadStream(partPath) : []) {
      bytes.received += chunk.length;
      hash.update(chunk);
      yield chunk;
    }
    for await (const chunk of isWhole() ? [] : resuming(url, bytes, stallMs)) {
      if (partPath) appendFileSync(partPath, chunk);
      hash.update(chunk);
      yield chunk;
    }
  } catch (error) {
    const { message, cause, syscall } = /** @type {NodeJS.ErrnoException} */ (error);
    if (syscall) throw error;
    isBroken = message !== pastTheEnd;
    const reason = (cause instanceof Error && cause.message) || message;
    throw new Error(
      `${origin}${pathname} could not be downloaded (${reason}). Check the connection and try again; behind a proxy, set NODE_USE_ENV_PROXY=1.`,
      { cause: error },
    );
  } finally {
    clearInterval(reporter);
    if (partPath && !isBroken) rmSync(partPath, { force: true });
  }
  if (!isWhole()) {
    throw new Error(`${origin}${pathname} is not the pinned file: its SHA-256 differs. Try again on another network.`);
  }
}

/** @typedef {{ received: number, total: number }} Bytes `total` is 0 until the server tells it. */

/**
 * @param {string} url
 * @param {Bytes} bytes
 * @param {number} stallMs
 * @returns {AsyncGenerator<Uint8Array>}
 */
async function* resuming(url, bytes, stallMs) {
  for (let fruitlessTries = 0; ; ) {
    const before = bytes.received;
    try {
      return yield* fetchRest(url, bytes, stallMs);
    } catch (error) {
      fruitlessTries = bytes.received > before ? 0 : fruitlessTries + 1;
      if (error instanceof PermanentHttpError || fruitlessTries === maxFruitlessTries) throw error;
      if (fruitlessTries > 0) await sleep(firstPauseMs(bytes.received) * 2 ** (fruitlessTries - 1));
    }
  }
}

/**
 * @param {string} url
 * @param {Bytes} bytes Kept up to date.
 * @param {number} stallMs
 * @returns {AsyncGenerator<Uint8Array>}
 */
async function* fetchRest(url, bytes, stallMs) {
  const connection = new AbortController();
  const watchdog = setTimeout(() => connection.abort(new Error("the server stopped sending")), stallMs);
  try {
    // A range counts the bytes as they are sent, so they must not be compressed.
    const headers = { "accept-encoding": "identity", ...(bytes.received > 0 && { range: `bytes=${bytes.received}-` }) };
    const response = await fetch(url, { headers, signal: connection.signal });
    const { ok, status, body } = response;
    if (!ok || !body) throw new (status === 429 || status >= 500 ? Error : PermanentHttpError)(`HTTP ${status}`);
    // A server that knows no ranges starts again from the first byte.
    let position = status === 206 ? bytes.received : 0;
    const length = Number(response.headers.get("content-length"));
    bytes.total ||= length && position + length;
    for await (const chunk of body) {
      watchdog.refresh();
      const fresh = chunk.subarray(bytes.received - position);
      position += chunk.length;
      bytes.received += fresh.length;
      if (fresh.length > 0) yield fresh;
    }
  } finally {
    clearTimeout(watchdog);
    connection.abort();
  }
}

/**
 * @param {Bytes} bytes
 * @returns {string}
 */
function describe({ received, total }) {
  return `${Math.round(received / 1e6)}${total ? ` of ${Math.round(total / 1e6)}` : ""} MB`;
}
