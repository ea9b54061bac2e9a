import { Failure } from "@mediabus/core/failure";

/** `tried` is the password that came with it. */
export function needsPassword(tried?: string): Failure {
  const problem = tried ? "The password does not open the document." : "The document needs a password to open.";
  return new Failure("encrypted", `${problem} Send it again with its password, or a copy that has none.`);
}

export function lockedForGood(): Failure {
  return new Failure("encrypted", "The document is locked in a way that we cannot open. Send a copy that is not.");
}

export function tooOld(program: string): Failure {
  return new Failure("unsupported", `The document is from ${program} or earlier. Save it in a newer format.`);
}

export function damaged(): Failure {
  return new Failure("unreadable", "The document is damaged or cut short. Send it again.");
}

/** A binary format is all offsets and counts, and a wrong one leads past the end of its record. */
export function pastEndAsDamage(error: unknown): unknown {
  return error instanceof RangeError && "code" in error ? damaged() : error;
}

/** `what` completes "The document". */
export function bomb(what: string): Failure {
  return new Failure("tooLarge", `The document ${what}, as no ordinary one does. Save it again, or print it to PDF.`);
}
