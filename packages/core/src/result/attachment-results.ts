import type { AttachmentResult } from "../events/message-events.ts";
import { stableId } from "../ids.ts";
import type { Kind } from "../kind.ts";
import type { JobRow } from "../message/job-row.ts";
import { attachmentJobId } from "../message/jobs.ts";
import type { MessageDraft } from "../message/lifecycle.ts";
import { type Content, resultsFolder } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import type { Segment } from "../reading.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { outcomeOf } from "../verdict.ts";
import type { Finding } from "./finding.ts";
import { findingOf } from "./job-findings.ts";
import { toSrt, toWebVtt, wantsSubtitles } from "./subtitles.ts";

const oneVoice =
  "Speakers could not be told apart: the model names none, and no track or channel has a voice of its own.";

/** Every attachment of a message as its event lists it, with subtitle files written where they are wanted. */
export function attachmentResults(
  message: MessageDraft,
  content: Content,
  jobs: JobRow[],
  services: MessageServices,
): Promise<AttachmentResult[]> {
  const rows = new Map(jobs.map((job) => [job.jobId, job]));
  const { audio } = services.config.media;
  return mapFewAtOnce(content.attachments, async (attachment) => {
    const { index, uri, filename, contentType, bytes, kind } = attachment;
    const {
      verdict,
      attempts,
      warnings = [],
      notices = [],
      segments,
      ...found
    }: Finding = kind && !attachment.verdict
      ? await findingOf(attachmentJobId(message.run, kind, index), rows, services)
      : { verdict: attachment.verdict, attempts: [] };
    const hasSpeech = Boolean(kind === "audio" ? found.text : found.transcript);
    const lacksSpeakers = audio.speakers && hasSpeech && !segments?.some(({ speaker }) => speaker);
    const remarks = [...warnings, ...notices, ...(lacksSpeakers ? [oneVoice] : [])];
    return {
      ...{ index, uri, filename, contentType, bytes, kind },
      outcome: verdict ? outcomeOf(verdict) : "ok",
      partial: (!verdict && warnings.length > 0) || undefined,
      ...verdict,
      ...found,
      segments: audio.words ? segments : segments?.map(({ words, ...segment }) => segment),
      warnings: remarks.length > 0 ? remarks : undefined,
      subtitles: await writeSubtitles(message.messageId, kind, segments, found.durationSeconds, services),
      attempts,
    };
  });
}

async function writeSubtitles(
  messageId: string,
  kind: Kind | undefined,
  segments: Segment[] | undefined,
  durationSeconds: number | undefined,
  { config, results }: MessageServices,
): Promise<AttachmentResult["subtitles"]> {
  if (!segments?.length || !wantsSubtitles(config, kind, durationSeconds)) return undefined;
  const stem = `${resultsFolder(messageId)}/${stableId(segments)}`;
  await results.put(`${stem}.srt`, toSrt(segments), "application/x-subrip; charset=utf-8");
  await results.put(`${stem}.vtt`, toWebVtt(segments), "text/vtt; charset=utf-8");
  return { srt: results.uriOf(`${stem}.srt`), vtt: results.uriOf(`${stem}.vtt`) };
}
