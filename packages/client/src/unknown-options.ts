import { camelCase } from "@mediabus/core/music/arguments";
import { nearestName, quoteName, suggestName } from "@mediabus/core/parsing/nearest-name";
import { warnOnce } from "./warn.ts";

const warn = (message: string): void => warnOnce("MEDIABUS_UNKNOWN_OPTION", message);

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

/** The stack takes a music call's context in snake case too. */
export function asTheStackReads(context: object | undefined): object | undefined {
  if (typeof context !== "object" || context === null) return context;
  return Object.fromEntries(Object.entries(context).map(([name, value]) => [camelCase(name), value]));
}
