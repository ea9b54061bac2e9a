import type { Context } from "../events/envelope.ts";
import type { AttachmentResult, MediaUnderstood, TranscriptEchoRequested } from "../events/message-events.ts";
import type { Content } from "../message/message-row.ts";
import { utf8Length } from "../storage/results.ts";
import { cutText } from "../text.ts";
import { messageText } from "./body.ts";

/** EventBridge takes more, but targets such as SNS and Step Functions stop at 256 KiB, envelope included. */
export const maxEventBytes = 250_000;

/** Below this many characters a text is of little use, so the caller's metadata and then the attempts go first. */
const leastUsefulChars = 200;
/** So that a hundred attachments fit, whatever their names. */
const bareChars = 60;

/** How far an event is cut. */
interface Cut {
  maxChars: number;
  hasMetadata: boolean;
  isBare: boolean;
}

/** The body is made again from the cut texts, so it still accounts for every attachment. */
export function fitUnderstood(
  detail: MediaUnderstood,
  { caption, selected }: Pick<Content, "caption" | "selected">,
): MediaUnderstood {
  return fit(detail, (cut) => {
    const attachments = detail.attachments.map((attachment) => cutAttachment(attachment, cut));
    return {
      ...detail,
      context: cutContext(detail.context, cut),
      ...messageText(cutCaption(caption, cut), attachments, selected),
      statusLine: detail.statusLine,
      attachments,
      truncated: true,
    };
  });
}

export function fitEcho(detail: TranscriptEchoRequested): TranscriptEchoRequested {
  return fit(detail, (cut) => ({
    ...detail,
    context: cutContext(detail.context, cut),
    text: cutText(detail.text, cut.maxChars),
    truncated: true,
  }));
}

function fit<Detail>(whole: Detail, cutTo: (cut: Cut) => Detail): Detail {
  let detail = whole;
  for (const cut of cuts()) {
    if (utf8Length(JSON.stringify(detail)) <= maxEventBytes) break;
    detail = cutTo(cut);
  }
  return detail;
}

/** The mildest first. Once something else has gone, the texts get another chance to be whole. */
function* cuts(): Generator<Cut> {
  for (const [hasMetadata, isBare] of [
    [true, false],
    [false, false],
    [false, true],
  ] as const) {
    for (let maxChars = maxEventBytes; maxChars >= (isBare ? 1 : leastUsefulChars); maxChars >>= 1) {
      yield { maxChars, hasMetadata, isBare };
    }
  }
}

function cutContext(context: Context, { hasMetadata }: Cut): Context {
  return hasMetadata ? context : { ...context, metadata: {} };
}

function cutCaption(caption: string | undefined, { maxChars }: Cut): string | undefined {
  return caption && caption.length > maxChars ? `${cutText(caption, maxChars)}…` : caption;
}

function cutAttachment(whole: AttachmentResult, { maxChars, isBare }: Cut): AttachmentResult {
  const { segments, ocr, codes, pages, files, ...attachment } = isBare ? bare(whole) : whole;
  const [text, transcript] = [whole.text, whole.transcript].map((long) => long && cutText(long, maxChars));
  if (text === whole.text) return { ...attachment, transcript };
  const loss = { code: "cut", message: `Only the first ${text?.length} characters are given here.` };
  return {
    ...attachment,
    text,
    transcript,
    partial: true,
    losses: [...(attachment.losses ?? []), loss],
    warnings: [...(attachment.warnings ?? []), `${loss.message} Read resultUri.`],
  };
}

function bare({ gaps, warnings, ...attachment }: AttachmentResult): AttachmentResult {
  const { uri, filename, message, losses } = attachment;
  const short = (text: string): string => cutText(text, bareChars);
  return {
    ...attachment,
    uri: short(uri),
    filename: filename && short(filename),
    message: message && short(message),
    losses: losses?.slice(0, 1).map(({ code }) => ({ code, message: "Some of it was not read." })),
    attempts: [],
  };
}
