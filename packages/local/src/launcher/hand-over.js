import { spawn } from "node:child_process";

/** @type {NodeJS.Signals[]} */
const passedSignals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/**
 * Lets another program take this one's place: it gets the standard streams and the signals, and its ending is ours.
 * @param {string} command
 * @param {readonly string[]} args
 * @returns {Promise<never>}
 */
export function handOver(command, args) {
  return new Promise((_, reject) => {
    for (const signal of passedSignals) process.on(signal, () => child.kill(signal));
    const child = spawn(command, args, { stdio: "inherit" });
    child.on("error", reject);
    child.on("exit", (code, signal) => {
      if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
      process.exit(code ?? 1);
    });
  });
}
