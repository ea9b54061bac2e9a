import { lstatSync, lutimesSync, readlinkSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const pollMs = 100;
const heartbeatMs = 5_000;
/** Covers what a process id cannot: an owner on another host, and an id that was given out again. */
const silenceMs = 60_000;

/** Names this process in locks and in the folders that it is filling. */
export const thisProcess = `${process.pid}_${hostname().replace(/[^a-z0-9]/gi, "")}`;

/**
 * Runs `work` while no other process holds the lock at `path`, taking the lock over from an owner that died.
 * Two waiters can take it over at the same moment, so it saves repeated work but must not be what keeps files whole.
 * @template T
 * @param {string} path
 * @param {() => Promise<T>} work
 * @param {() => void} [onWait] Called once if the lock is busy.
 * @returns {Promise<T>}
 */
export async function withLock(path, work, onWait) {
  for (let tries = 0; !tryLock(path); tries++) {
    if (tries === 0) onWait?.();
    await sleep(pollMs);
  }
  const heartbeat = setInterval(() => ignoring("ENOENT", () => lutimesSync(path, new Date(), new Date())), heartbeatMs);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    if (ignoring("ENOENT", () => readlinkSync(path)) === thisProcess) rmSync(path, { force: true });
  }
}

/**
 * True only when that is certain, which it never is of a process on another host.
 * @param {string} owner Another process's `thisProcess`.
 * @returns {boolean}
 */
export function hasEnded(owner) {
  const [pid, host] = owner.split("_");
  if (host !== thisProcess.split("_")[1]) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/**
 * Gives undefined where `action` fails with the one system error that a race makes normal.
 * @template T
 * @param {string} code
 * @param {() => T} action
 * @returns {T | undefined}
 */
export function ignoring(code, action) {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) === code) return undefined;
    throw error;
  }
}

/**
 * The lock is a symbolic link, because that is made together with its content in one step.
 * @param {string} path
 * @returns {boolean}
 */
function tryLock(path) {
  ignoring("ENOENT", () => {
    const silent = Date.now() - lstatSync(path).mtimeMs > silenceMs;
    if (silent || hasEnded(readlinkSync(path))) unlinkSync(path);
  });
  const locked = ignoring("EEXIST", () => {
    symlinkSync(thisProcess, path);
    return true;
  });
  return locked ?? false;
}

/**
 * @param {unknown} error
 * @returns {string | undefined}
 */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}
