import { Failure } from "../failure.ts";
import type { Caller } from "./table.ts";

/** To a caller, what is another tenant's is no different from what is not there. */
export function isOwn({ tenant }: { tenant?: string }, caller: Caller): boolean {
  return caller.tenant === undefined || tenant === caller.tenant;
}

/** Gives an input the caller's tenant, and refuses one that names another. */
export function confined<Input extends { tenant?: string }>(input: Input, caller: Caller): Input {
  const named = { ...input, tenant: input.tenant ?? caller.tenant };
  if (!isOwn(named, caller)) throw new Failure("badRequest", "The tenant that is named is not the caller's own.");
  return named;
}
