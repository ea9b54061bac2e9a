import * as z from "zod";
import type { Attempt } from "./attempt.ts";
import { isPassing, skipReasons } from "./failure.ts";
import type { Kind } from "./kind.ts";

/** Why something has no text. */
export const Verdict = z.object({ reason: z.string(), message: z.string() });
export type Verdict = z.infer<typeof Verdict>;

const maxMessageChars = 1000;

export function outcomeOf({ reason }: Verdict): "skipped" | "failed" {
  return skipReasons.some((known) => known === reason) ? "skipped" : "failed";
}

/** A plain copy, of a size that a row can hold. */
export function verdictOf({ reason, message }: Verdict): Verdict {
  return { reason, message: message.slice(0, maxMessageChars).toWellFormed() };
}

/** The most telling reason why a whole chain gave nothing. */
export function chainVerdict(kind: Kind, attempts: Attempt[]): Verdict {
  const telling =
    attempts.find(({ reason }) => reason === "noSpeech") ??
    attempts.find(({ outcome }) => outcome === "failed") ??
    attempts.find(isPassing) ??
    attempts.find(({ reason }) => reason === "budget") ??
    attempts.find(({ reason }) => reason !== "notSelected") ??
    attempts[0];
  if (!telling?.reason) return noModelVerdict(kind);
  return { reason: telling.reason, message: `${telling.model}: ${telling.message}` };
}

export function noModelVerdict(kind: Kind): Verdict {
  return { reason: "noModel", message: `No ${kind} model is configured, and no key is set for one.` };
}

export const deadlineVerdict: Verdict = {
  reason: "deadline",
  message: "The message was not finished within tools.media.deadlineSeconds. Retry it, or raise that setting.",
};

export const crashedVerdict: Verdict = {
  reason: "crashed",
  message:
    "Every try at this ended in a crash. The function's logs give the cause; retry the message once it is fixed.",
};
