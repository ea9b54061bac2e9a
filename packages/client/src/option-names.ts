import { nearestName, quoteName, suggestName } from "@mediabus/core/parsing/nearest-name";
import { MediabusError } from "./error.ts";

/** Every option of a type, as a value. The compiler keeps it complete. */
export type Names<Options> = Record<keyof Options, unknown>;

/** An option that is dropped without a word, such as a misspelt `tenant`, can put a message beyond its owner's reach. */
export function refuseUnknown<Options>(call: string, given: Options | undefined, names: NoInfer<Names<Options>>): void {
  const known = Object.keys(names);
  if (typeof (given ?? {}) !== "object") {
    throw new MediabusError("badRequest", `${call} takes its options as an object, with: ${known.join(", ")}.`);
  }
  const name = Object.keys(given ?? {}).find((name) => !known.includes(name));
  if (name === undefined) return;
  throw new MediabusError("badRequest", `${call} has no option ${quoteName(name)}. ${suggestName(name, known)}`);
}

/** For an object that may rightly hold more than `call` reads, such as a stack's outputs. */
export function refuseSlips(call: string, given: object, names: object): void {
  const slips = Object.entries(given).filter(([name]) => nearestName(name, Object.keys(names)));
  refuseUnknown<object>(call, Object.fromEntries(slips), names);
}
