/**
 * Ends on a setup fault. Its message says what to do, so a stack trace would only hide that.
 * @param {Error} error
 * @returns {never}
 */
export function exitWith({ message }) {
  process.stderr.write(`${message}\n`);
  process.exit(1);
}
