import type { AttachmentResult, MediaUnderstood } from "@mediabus/core/events/message-events";
import { adviceOn, fileNameOf } from "../views/attachment.ts";

/** Some clients show a model only the text, and some only the structured content. So each has every fact, once. */
export function understoodAnswer({ body, attachments, messageId, statusLine }: MediaUnderstood): {
  text: string;
  structured: object;
} {
  const notes = attachments.flatMap(notesOn).join("\n");
  const times = attachments.flatMap((attachment) =>
    hasWords(attachment) ? `Times in ${fileNameOf(attachment)}: ${JSON.stringify(attachment.segments)}` : [],
  );
  return {
    text: [body, notes, ...times].filter(Boolean).join("\n\n"),
    structured: { body, messageId, statusLine, attachments: attachments.map(withoutText) },
  };
}

/** Words have times only where the agent asked for them. */
const hasWords = ({ segments }: AttachmentResult): boolean => segments?.some(({ words }) => words) ?? false;

function withoutText(attachment: AttachmentResult): object {
  const { text, transcript, ocr, codes, pages, segments, losses, ...facts } = attachment;
  return { ...facts, ...(hasWords(attachment) && { segments }) };
}

/** The body names no setting, and is silent about a file that the config keeps out. But this agent asked for it by name. */
function notesOn(attachment: AttachmentResult): string[] {
  const hasRemedy = ["disabled", "scope", "badRequest", "encrypted"].includes(attachment.reason ?? "");
  const notes = hasRemedy ? [`It was not read. ${attachment.message}`] : adviceOn(attachment);
  return notes.map((note) => `Note on ${fileNameOf(attachment)}: ${note}`);
}
