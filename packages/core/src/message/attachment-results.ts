import type { AttachmentResult } from "../events/message-events.ts";
import { stableId } from "../ids.ts";
import { outcomeOf } from "../verdict.ts";
import type { Finding } from "./finding.ts";
import { findingOf } from "./job-findings.ts";
import type { JobRow } from "./job-row.ts";
import { attachmentJobId } from "./jobs.ts";
import type { MessageDraft } from "./lifecycle.ts";
import { type Attachment, type Content, resultsFolder } from "./message-row.ts";
import type { MessageServices } from "./services.ts";
import { toSrt, toWebVtt } from "./subtitles.ts";

/** Two more writes would make a voice note half as dear again, and few have any use for its subtitles. */
const longSeconds = 30;

/** Every attachment of a message as its event lists it, with subtitle files written where they are wanted. */
export function attachmentResults(
  message: MessageDraft,
  content: Content,
  jobs: JobRow[],
  services: MessageServices,
): Promise<AttachmentResult[]> {
  const rows = new Map(jobs.map((job) => [job.jobId, job]));
  return Promise.all(
    content.attachments.map(async (attachment) => {
      const { index, uri, contentType, bytes, capability } = attachment;
      const { verdict, attempts, ...found }: Finding =
        capability && !attachment.verdict
          ? await findingOf(attachmentJobId(message.run, capability, index), rows, services)
          : { verdict: attachment.verdict, attempts: [] };
      const subtitles = await writeSubtitles(message.messageId, attachment, found, services);
      const outcome = verdict ? outcomeOf(verdict) : "ok";
      return { index, uri, contentType, bytes, capability, outcome, ...verdict, ...found, subtitles, attempts };
    }),
  );
}

async function writeSubtitles(
  messageId: string,
  { capability }: Attachment,
  { segments, durationSeconds = 0 }: Pick<Finding, "segments" | "durationSeconds">,
  { config, results }: MessageServices,
): Promise<AttachmentResult["subtitles"]> {
  const when = config.media.audio.subtitles;
  const isLong = capability === "video" || durationSeconds > longSeconds;
  if (!segments?.length || when === "never" || (when === "long" && !isLong)) return undefined;
  const stem = `${resultsFolder(messageId)}/${stableId(segments)}`;
  await results.put(`${stem}.srt`, toSrt(segments), "application/x-subrip; charset=utf-8");
  await results.put(`${stem}.vtt`, toWebVtt(segments), "text/vtt; charset=utf-8");
  return { srt: results.uriOf(`${stem}.srt`), vtt: results.uriOf(`${stem}.vtt`) };
}
