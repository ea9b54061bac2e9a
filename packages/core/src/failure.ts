import type { Usage } from "./attempt.ts";

/** Nothing went wrong for these: there was nothing to read, or a rule said not to. */
export const skipReasons = [
  "maxBytes",
  "tooSmall",
  "noSpeech",
  "notSelected",
  "disabled",
  "scope",
  "noModel",
  "noKey",
  "unsupported",
  "circuitOpen",
  "budget",
] as const;

/** Why something gave no result. Readers must expect more: the published schemas leave the set open. */
export const reasons = [
  ...skipReasons,
  "unreadable",
  "notFound",
  "blockedUrl",
  "tooLarge",
  "auth",
  "quota",
  "rateLimit",
  "badRequest",
  "contentPolicy",
  "empty",
  "unavailable",
  "timeout",
  "cliError",
  "crashed",
  "deadline",
  "ambiguous",
  "encrypted",
  "conflict",
] as const;

export type Reason = (typeof reasons)[number];

/** Whether the same request may well succeed a moment later. */
export function isPassing({ reason }: { reason?: string }): boolean {
  return reason === "unavailable" || reason === "rateLimit" || reason === "circuitOpen";
}

/**
 * An expected way for a file, vendor or program to let us down. It becomes a reason in a result, and its message is
 * shown to users, so it must hold no key. Any other error is a bug or an outage, and leads to a redelivery.
 */
export class Failure extends Error {
  override readonly name = "Failure";
  readonly reason: Reason;
  /** From an engine with several models: the one that was at work. */
  declare model?: string;
  /** Set where the model answered, and so bills, though the answer is of no use. */
  declare usage?: Usage;

  constructor(reason: Reason, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}

/** Gives a `Failure` as a value, and lets every other error through. */
export async function orFailure<Value>(work: Promise<Value>): Promise<Value | Failure> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
