import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { Reason } from "@mediabus/core/failure";

export interface Advice {
  title: string;
  sentences: string[];
}

/** The set of reasons is open, so one may be unknown here. */
const titles: Record<string, string> = {
  maxBytes: "It is larger than the config allows",
  tooSmall: "There is next to nothing in it",
  noSpeech: "No speech was heard",
  notSelected: "The config reads only some files of its kind",
  disabled: "This kind of file is turned off",
  scope: "The config does not allow it in this chat",
  noModel: "No model is set up for it",
  noKey: "Its model has no key",
  unsupported: "This type of file cannot be read",
  unreadable: "The file is damaged",
  notFound: "The file was not found",
  blockedUrl: "Its URL is not allowed",
  tooLarge: "It is past a limit",
  auth: "The vendor refused the key",
  quota: "The vendor's account is out of credit",
  rateLimit: "The vendor asked for a slower pace",
  badRequest: "The request was refused",
  contentPolicy: "The vendor refused the content",
  empty: "The answer held nothing",
  unavailable: "The model could not be reached",
  timeout: "It took too long",
  cliError: "A program failed",
  crashed: "The reading crashed",
  deadline: "The message ran out of time",
  circuitOpen: "The model keeps failing, so it is paused",
  ambiguous: "It is not known which version was meant",
  conflict: "Its idempotency key was used for other content",
  encrypted: "It needs a password",
  budget: "The budget does not allow it",
} satisfies Record<Reason, string>;

const later = "Wait a little, then retry.";

/** Only for messages that do not say what to do themselves, as a vendor's does not. */
const remedies: Record<string, string> = {
  unsupported: "Send a picture, a recording, a video or a document.",
  quota: "Top it up or add another model, and retry.",
  rateLimit: later,
  contentPolicy: "Add another model to the config, and retry.",
  empty: "Check that the file has something to read, or try another model.",
  unavailable: later,
  cliError: "`mediabus doctor` checks the programs. Then retry.",
  crashed: "Retry. If it happens again, the server's log says where.",
  circuitOpen: later,
} satisfies Partial<Record<Reason, string>>;

const clearer = "Compare it with the original, or send a clearer copy.";
const remediesOfLosses: Record<string, string> = {
  damaged: "Send a whole copy.",
  doubtful: clearer,
  unreadText: clearer,
  unreadSound: "Listen to that part.",
  guessedEncoding: "Save it as UTF-8, and send it again.",
};

export function failureAdvice({ reason = "", message, warnings = [] }: AttachmentResult): Advice {
  // The server's words for this name an option, where the page has a field.
  const said =
    reason === "encrypted" ? ["Send it again, with its password under Options."] : [message, remedies[reason]];
  return { title: titles[reason] ?? "It was not read", sentences: once([...said, ...warnings]) };
}

export function partialAdvice({ gaps, attempts, losses = [], warnings = [] }: AttachmentResult): Advice {
  const isDoubt = losses.every(({ code }) => code === "doubtful" || code === "guessedEncoding");
  // A warning that is more than its loss's message has its own advice.
  const unadvised = losses.filter(({ message }) => warnings.includes(message));
  const mayPass = gaps?.length || (!isDoubt && attempts.some(({ outcome }) => outcome === "failed"));
  const advice = mayPass ? ["Retry reads only what is missing."] : unadvised.map(({ code }) => remediesOfLosses[code]);
  return { title: `Part of it is ${isDoubt ? "in doubt" : "missing"}`, sentences: once([...warnings, ...advice]) };
}

function once(sentences: (string | undefined)[]): string[] {
  return [...new Set(sentences)].filter((sentence) => sentence !== undefined);
}
