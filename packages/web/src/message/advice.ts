import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { Reason } from "@mediabus/core/failure";

interface Advice {
  title: string;
  remedy: string;
}

const later = "Wait a little, then retry.";

const byReason: Record<Reason, [title: string, remedy: string]> = {
  maxBytes: ["It is larger than the config allows", "Send a smaller file, or raise `maxBytes` and retry."],
  tooSmall: ["There is next to nothing in it", "Check that the whole file was saved, and send it again."],
  noSpeech: ["No speech was heard", "Play it here to hear what arrived."],
  notSelected: ["The config reads only some files of its kind", "Or send it as a message of its own."],
  disabled: ["This kind of file is turned off", "Remove its `enabled: false` from the config, and retry."],
  scope: ["The config does not allow it in this chat", "Change the `scope` of its kind, and retry."],
  noModel: ["No model is set up for it", "`mediabus doctor` shows what is missing. Then retry."],
  noKey: ["Its model has no key", "Set the key where the server runs, start the server again, and retry."],
  unsupported: ["This type of file cannot be read", "Send a picture, a recording, a video or a document."],
  unreadable: ["The file is damaged", "Save or export it again, and send the new file."],
  notFound: ["The file was not found", "Check its path or URL, and send the message again."],
  blockedUrl: ["Its URL is not allowed", "Upload the file, or add its host to `tools.media.urls.allowHosts`."],
  tooLarge: ["It is past a limit", "Split it or make it smaller, and send it again."],
  auth: ["The vendor refused the key", "Correct the key where the server runs, and retry."],
  quota: ["The vendor's account is out of credit", "Top it up or add another model, and retry."],
  rateLimit: ["The vendor asked for a slower pace", later],
  badRequest: ["The request was refused", "Correct what is named here, and send it again."],
  contentPolicy: ["The vendor refused the content", "Add another model to the config, and retry."],
  empty: ["The answer held nothing", "Check that the file has something to read, or try another model."],
  unavailable: ["The model could not be reached", later],
  timeout: ["It took too long", "Retry, or raise `timeoutSeconds` first."],
  cliError: ["A program failed", "`mediabus doctor` checks the programs. Then retry."],
  crashed: ["The reading crashed", "Retry. If it happens again, the server's log says where."],
  deadline: ["The message ran out of time", "Retry, or raise `deadlineSeconds` first."],
  circuitOpen: ["The model keeps failing, so it is paused", later],
  ambiguous: ["It is not known which version was meant", "Give each file a key of its own, and send it again."],
  conflict: ["Its idempotency key was used for other content", "Send it with a new key."],
  encrypted: ["It needs a password", "Save a copy with no password, and send that."],
  budget: [
    "The budget does not allow it",
    "Retry tomorrow (UTC), raise `dailyBudgetUsd`, or give the model a `price`.",
  ],
};

/** The set of reasons is open, so one may be unknown here. */
export function adviceFor(reason = ""): Advice {
  const [title, remedy] = Object.hasOwn(byReason, reason)
    ? byReason[reason as Reason]
    : ["It was not read", "The attempts say more. Retry once the cause is gone."];
  return { title, remedy };
}

export function partialAdvice({ gaps, attempts, losses = [] }: AttachmentResult): Advice {
  if (losses.every(({ code }) => code === "doubtful" || code === "guessedEncoding")) {
    return { title: "Part of it is in doubt", remedy: "Compare it with the original, or send a clearer copy." };
  }
  const mayPass = gaps?.length || attempts.some(({ outcome }) => outcome === "failed");
  const remedy = mayPass
    ? "Retry reads only what is missing."
    : "If a limit was reached, raise it and retry. If the file is damaged, send a whole copy.";
  return { title: "Part of it is missing", remedy };
}
