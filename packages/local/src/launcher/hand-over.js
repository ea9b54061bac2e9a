import { spawn } from "node:child_process";

/** @type {NodeJS.Signals[]} */
const passedSignals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/**
 * Lets another program take this one's place: it gets the standard streams and the signals, and its ending is ours.
 * @param {string} command
 * @param {readonly string[]} args
 * @param {{ isOurs?: boolean }} [options] Our own program gets a channel, whose closing tells it that we were killed.
 * @returns {Promise<never>}
 */
export function handOver(command, args, { isOurs = false } = {}) {
  return new Promise((_, reject) => {
    for (const signal of passedSignals) process.on(signal, () => child.kill(signal));
    const child = spawn(command, args, { stdio: isOurs ? ["inherit", "inherit", "inherit", "ipc"] : "inherit" });
    child.on("error", reject);
    child.on("exit", (code, signal) => {
      if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
      process.exit(code ?? 1);
    });
  });
}
