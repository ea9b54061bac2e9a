import { MediabusError } from "@mediabus/client/error";
import type { AttachmentResult } from "@mediabus/core/events/message-events";
import { quoted } from "@mediabus/core/result/body";
import { cutText, shorten } from "@mediabus/core/text";
import type { MediaKind } from "./host.ts";

/** Leaves most of the characters that OpenClaw keeps to the text itself. */
const noteShare = 0.4;
const leastNoteChars = 100;

/**
 * OpenClaw takes a text or an error, and nothing in between, and puts the text in a body of its own. So a text that
 * lacks something says so itself, and at its start, where no cut can take that away.
 */
export function textOf(kind: MediaKind, attachment: AttachmentResult, keptChars = Infinity): string {
  const { outcome, reason = "crashed", message = "", losses = [], text = "" } = attachment;
  if (kind === "audio" && reason === "noSpeech") return "";
  if (outcome !== "ok") throw new MediabusError(reason, message);
  if (kind === "audio" && attachment.kind !== "audio") {
    throw new MediabusError("unsupported", `The file holds no sound. Its content is ${attachment.contentType}.`);
  }

  function written(text: string, missing: { message: string }[]): string {
    const note = shorten(
      missing.map(({ message }) => message).join(" "),
      Math.max(keptChars * noteShare, leastNoteChars),
    );
    return [note && `[Incomplete: ${note}]`, quoted(attachment.kind ?? kind, text)].filter(Boolean).join("\n");
  }
  const whole = written(text, losses);
  if (whole.length <= keptChars) return whole;
  // OpenClaw's own cut would go unsaid, and would take the marker that ends a picture's text.
  const missing = [{ message: "The text is cut short." }, ...losses.filter(({ code }) => code !== "cut")];
  const excess = Math.max(written(text, missing).length - keptChars, 0);
  return written(cutText(text, Math.max(text.length - excess, 0)), missing);
}
