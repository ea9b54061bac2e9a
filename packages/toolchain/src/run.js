import { spawn } from "node:child_process";

const keptCharacters = 4_000;

/**
 * Runs a setup step quietly and gives its standard output. If it fails, the error holds the end of what it printed.
 * @param {string} command
 * @param {readonly string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv }} [options] `env` is added to this process's environment.
 * @returns {Promise<string>}
 */
export function run(command, args, { cwd, env } = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    let output = "";
    let tail = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
    for (const stream of [child.stdout, child.stderr.setEncoding("utf8")]) {
      stream.on("data", (text) => {
        tail = (tail + text).slice(-keptCharacters);
      });
    }
    child.on("error", (cause) => reject(new Error(`${command} could not be started (${cause.message}).`, { cause })));
    child.on("close", (code, signal) => {
      if (code === 0) resolve(output);
      else reject(new Error(`${command} ended with ${signal ?? `exit code ${code}`}:\n${tail.trim()}`));
    });
  });
}
