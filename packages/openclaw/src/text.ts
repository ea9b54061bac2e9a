import type { AttachmentResult } from "@mediabus/core/events/message-events";
import { shorten } from "@mediabus/core/text";
import type { MediaKind } from "./host.ts";
import { failure } from "./server.ts";

/** Leaves most of OpenClaw's default 500 characters to the text itself. */
const maxNoteChars = 200;

/**
 * OpenClaw takes a text or an error, and nothing in between. So a text that lacks something says so itself, and at
 * its start, where no cut can take that away.
 */
export function textOf(kind: MediaKind, attachment: AttachmentResult, keptChars = Infinity): string {
  const { outcome, reason = "crashed", message = "", partial, warnings = [], text = "", transcript = "" } = attachment;
  if (kind === "audio" && reason === "noSpeech") return "";
  if (outcome !== "ok") throw failure(reason, message);
  if (kind === "audio" && attachment.kind !== "audio") {
    throw failure("unsupported", `The file holds no sound. Its content is ${attachment.contentType}.`);
  }

  // Of a video, the server gives up speech to keep within `maxChars`.
  const isCut = text.length > keptChars || !text.includes(transcript);
  const cutNote = `It is cut at ${Math.min(keptChars, text.length)} characters. Raise maxChars to get all of it.`;
  const notes = [...(partial ? warnings : []), ...(isCut ? [cutNote] : [])];
  return partial || isCut ? `[Incomplete. ${shorten(notes.join(" "), maxNoteChars)}]\n${text}` : text;
}
