import type { AttachmentResult } from "../events/message-events.ts";
import { warningOf } from "../loss.ts";
import type { JobRow } from "../message/job-row.ts";
import { attachmentJobId } from "../message/jobs.ts";
import type { UnsavedMessage } from "../message/lifecycle.ts";
import type { Attachment } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { outcomeOf } from "../verdict.ts";
import { finalLosses } from "./final-losses.ts";
import type { Finding } from "./finding.ts";
import { findingOf } from "./job-findings.ts";
import { textOf } from "./passages.ts";
import { writeSubtitles } from "./subtitle-files.ts";

const oneVoice = "Speakers were not told apart: the model names none, and tools.media.audio.localSpeakers is off.";

/** Every attachment of a message as its event lists it, with subtitle files written where they are wanted. */
export function attachmentResults(
  message: UnsavedMessage,
  attachments: Attachment[],
  jobs: JobRow[],
  services: MessageServices,
): Promise<AttachmentResult[]> {
  const rows = new Map(jobs.map((job) => [job.jobId, job]));
  return mapFewAtOnce(attachments, async (attachment) => {
    const { index, kind, verdict } = attachment;
    const job = kind && !verdict && { jobId: attachmentJobId(message.run, kind, index), kind, attachmentKind: kind };
    const finding = job ? await findingOf(job, rows, services) : { verdict, passages: [], attempts: [] };
    return {
      ...resultOf(attachment, finding, services),
      subtitles: await writeSubtitles(message.messageId, { ...finding, kind }, services),
    };
  });
}

/** The one place where a text, and what is said of it, get their final form. */
function resultOf(attachment: Attachment, finding: Finding, services: MessageServices): AttachmentResult {
  const { index, uri, filename, contentType, bytes, kind } = attachment;
  const { verdict, passages, losses: _, notices, segments, codes, pages, files, attempts, ...facts } = finding;
  const text = verdict ? undefined : textOf(passages);
  const losses = finalLosses(finding);
  const isPartial = !verdict && losses.length > 0;
  const warnings = [...losses.map(warningOf), ...noticesOf(attachment, finding, services)];
  return {
    ...{ index, uri, filename, contentType, bytes, kind },
    outcome: verdict ? outcomeOf(verdict) : "ok",
    ...(isPartial && { partial: true, losses: losses.map(({ advice, ...reported }) => reported) }),
    ...verdict,
    text,
    ...facts,
    segments: services.config.media.audio.words ? segments : segments?.map(({ words, ...segment }) => segment),
    codes: codes?.length ? codes : undefined,
    pages: pages?.filter(({ offset }) => offset <= (text?.length ?? 0)),
    files: files?.map(({ offset = Infinity, ...file }) => (offset < (text?.length ?? 0) ? { ...file, offset } : file)),
    warnings: warnings.length > 0 ? warnings : undefined,
    attempts,
  };
}

function noticesOf({ kind }: Attachment, finding: Finding, { config }: MessageServices): string[] {
  const { verdict, passages, segments, attempts, notices = [] } = finding;
  const hasSpeech = passages.some(({ of }) => of === "transcript" || of === "speech");
  const { speakers, localSpeakers } = config.media.audio;
  const lacksSpeakers = speakers && !localSpeakers && hasSpeech && !segments?.some(({ speaker }) => speaker);
  const spared = verdict ? undefined : attempts.find(({ reason }) => reason === "notSelected");
  const stepDown = `Our own engine read this, since ${spared?.model} gets only one ${kind} of a message. To send it more, give tools.media.${kind}.attachments mode "all" and a maxAttachments.`;
  return [...notices, ...(lacksSpeakers ? [oneVoice] : []), ...(spared ? [stepDown] : [])];
}
