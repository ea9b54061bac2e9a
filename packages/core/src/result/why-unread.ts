import type { Reason } from "../failure.ts";
import type { Loss } from "../loss.ts";
import type { Verdict } from "../verdict.ts";

const noReader = "nothing is set up to read it";
const readerAway = "the service that reads it could not be used";
const readerBroke = "reading it failed";
const keptOut = "its kind is not read in this chat";

/** A verdict's own message names settings and quotes vendors, so a model is told this instead. */
const inWords: Partial<Record<string, string>> = {
  disabled: keptOut,
  scope: keptOut,
  notSelected: "only so many files of its kind are read from one message",
  maxBytes: "it is too large",
  tooLarge: "it is too large",
  tooSmall: "it is empty",
  noSpeech: "it holds no speech",
  empty: "no text was found in it",
  unsupported: "its format cannot be read",
  unreadable: "it is damaged or illegible",
  encrypted: "it needs a password",
  notFound: "the file could not be found",
  ambiguous: "it is not known which file was meant",
  blockedUrl: "its address may not be fetched",
  badRequest: "the request for it was refused",
  contentPolicy: "the service that reads it refused its content",
  budget: "the allowance for reading it is used up",
  noModel: noReader,
  noKey: noReader,
  auth: readerAway,
  quota: readerAway,
  rateLimit: readerAway,
  circuitOpen: readerAway,
  unavailable: "a server that it needs did not answer",
  timeout: "time ran out",
  deadline: "time ran out",
} satisfies Partial<Record<Reason, string>>;

export function whyUnread(reason = ""): string {
  return inWords[reason] ?? readerBroke;
}

/** The loss of a piece of an attachment, such as "Its sound". */
export function unreadLoss(code: Loss["code"], what: string, { reason, message }: Verdict): Loss {
  return { code, message: `${what} went unread: ${whyUnread(reason)}.`, advice: `(${reason}) ${message}` };
}
