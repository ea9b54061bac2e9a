import type { Context } from "../events/envelope.ts";
import type { AttachmentResult, MediaUnderstood, TranscriptEchoRequested } from "../events/message-events.ts";
import { utf8Length } from "../storage/results.ts";
import { cutText } from "../text.ts";
import { cutBody } from "./body.ts";

/** EventBridge takes more, but targets such as SNS and Step Functions stop at 256 KiB, envelope included. */
export const maxEventBytes = 250_000;

/** Below this many characters a text is of little use, so the attempts and the caller's metadata go first. */
const leastUsefulChars = 200;

export function fitUnderstood(detail: MediaUnderstood): MediaUnderstood {
  return fit(detail, (maxChars) => ({
    ...detail,
    context: cutContext(detail.context, maxChars),
    body: cutBody(detail.body, maxChars),
    commandBody: cut(detail.commandBody, maxChars),
    transcript: cut(detail.transcript, maxChars),
    attachments: detail.attachments.map((attachment) => cutAttachment(attachment, maxChars)),
    truncated: true,
  }));
}

export function fitEcho(detail: TranscriptEchoRequested): TranscriptEchoRequested {
  return fit(detail, (maxChars) => ({
    ...detail,
    context: cutContext(detail.context, maxChars),
    text: cutText(detail.text, maxChars),
    truncated: true,
  }));
}

function fit<Detail>(whole: Detail, cutTo: (maxChars: number) => Detail): Detail {
  let detail = whole;
  let maxChars = maxEventBytes;
  for (; maxChars > 1 && utf8Length(JSON.stringify(detail)) > maxEventBytes; maxChars = Math.floor(maxChars / 2)) {
    detail = cutTo(maxChars);
  }
  return detail;
}

function cut(text: string | undefined, maxChars: number): string | undefined {
  return text && cutText(text, maxChars);
}

function cutContext(context: Context, maxChars: number): Context {
  if (maxChars >= leastUsefulChars) return context;
  const [sessionKey, channel, chatType] = [context.sessionKey, context.channel, context.chatType].map((text) =>
    cut(text, 2000),
  );
  return { sessionKey, channel, chatType, metadata: {} };
}

function cutAttachment(attachment: AttachmentResult, maxChars: number): AttachmentResult {
  const { text, transcript, uri, message } = attachment;
  const shorter = {
    ...attachment,
    text: cut(text, maxChars),
    transcript: cut(transcript, maxChars),
    segments: undefined,
    ocr: undefined,
    pages: undefined,
  };
  if (maxChars >= leastUsefulChars) return shorter;
  const bare = {
    attempts: [],
    gaps: undefined,
    warnings: attachment.warnings?.slice(0, 1).map((text) => cutText(text, leastUsefulChars)),
  };
  return { ...shorter, ...bare, uri: cutText(uri, leastUsefulChars), message: cut(message, maxChars) };
}
