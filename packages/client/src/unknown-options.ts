import { nearestName, quoteName, suggestName } from "@mediabus/core/parsing/nearest-name";

/** Every option of a type, as a value. The compiler keeps it complete. */
export type Names<Options> = Record<keyof Options, unknown>;

/** Bounds the memory of a program that makes up names as it goes. */
const maxWarnings = 100;
const warned = new Set<string>();

/** Warns of each option that `call` does not know. It never throws, since released programs must keep running. */
export function warnOfUnknown(call: string, given: unknown, names: object): void {
  const known = Object.keys(names);
  if (given === undefined || given === null) return;
  if (typeof given !== "object") {
    warn(`${call} takes its options as an object, with: ${known.join(", ")}.`);
    return;
  }
  for (const name of Object.keys(given).filter((name) => !known.includes(name))) {
    warn(`${call} does not know the option ${quoteName(name)}. ${suggestName(name, known)}`);
  }
}

/** For an object that may rightly hold more than `call` reads: only what looks like a slip is warned of. */
export function warnOfSlips(call: string, given: object | undefined, names: object): void {
  const slips = Object.entries(given ?? {}).filter(([name]) => nearestName(name, Object.keys(names)));
  warnOfUnknown(call, Object.fromEntries(slips), names);
}

function warn(message: string): void {
  if (warned.has(message) || warned.size >= maxWarnings) return;
  warned.add(message);
  process.emitWarning(message, { type: "MediabusWarning", code: "MEDIABUS_UNKNOWN_OPTION" });
}
