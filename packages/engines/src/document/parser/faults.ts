import { Failure } from "@mediabus/core/failure";

export function needsPassword(): Failure {
  return new Failure("encrypted", "The document needs a password to open. Send a copy that has none.");
}

export function damaged(): Failure {
  return new Failure("unreadable", "The document is damaged or cut short. Send it again.");
}

/** `what` completes "The document". */
export function bomb(what: string): Failure {
  return new Failure("tooLarge", `The document ${what}, as no ordinary one does. Save it again, or print it to PDF.`);
}
