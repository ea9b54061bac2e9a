/** @typedef {(line: string) => void} Progress Takes one line about a step that keeps the user waiting. */

/**
 * Uses standard error, so that standard output stays clean for `--json`.
 * @type {Progress}
 */
export function printProgress(line) {
  process.stderr.write(`${line}\n`);
}
