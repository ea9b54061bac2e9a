/** Bounds the memory of a program that makes up option names as it goes. */
const maxWarnings = 100;
const warned = new Set<string>();

/** For what the program's writer should hear of, and what must not stop a released program. */
export function warnOnce(code: "MEDIABUS_UNKNOWN_OPTION" | "MEDIABUS_URL_STORED", message: string): void {
  if (warned.has(message) || warned.size >= maxWarnings) return;
  warned.add(message);
  process.emitWarning(message, { type: "MediabusWarning", code });
}
