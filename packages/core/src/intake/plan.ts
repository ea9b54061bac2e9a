import type { MessagePlan } from "../api/message-operations.ts";
import { type ChainEnvironment, entryRefusal } from "../chain/entry.ts";
import { chainOf } from "../chain/resolve.ts";
import type { Config } from "../config.ts";
import type { Attachment, Content } from "../message/message-row.ts";
import { noModelVerdict, type Verdict } from "../verdict.ts";
import { selectAttachments } from "./selection.ts";

export const minAudioBytes = 1024;
/** A worker's disk must hold the file and what is made from it. */
export const maxFileBytes = 2 * 1024 ** 3;

export type UnplannedContent = Omit<Content, "selected">;

/** Chooses the attachments to read, and gives each of the others its reason. */
export function planContent(content: UnplannedContent, config: Config): Content {
  const files = content.speechOnly ? content.attachments.map(forSpeech) : content.attachments;
  const candidates = files
    .slice(0, content.speechOnly && 1)
    .flatMap(({ index, kind, origin }) => (kind ? [{ index, kind, origin }] : []));
  const { selected, forEngines, skipped } = selectAttachments(config, content.context, candidates);
  const attachments = files.map((attachment) => ({
    ...attachment,
    isForEngines: forEngines.has(attachment.index) || undefined,
    verdict: skipped.get(attachment.index) ?? attachment.verdict ?? fileRefusal(attachment),
  }));
  return { ...content, attachments, selected };
}

function forSpeech(attachment: Attachment): Attachment {
  if (attachment.index > 0)
    return { ...attachment, verdict: { reason: "notSelected", message: "It is a sample of a voice." } };
  return attachment.kind === "video" ? { ...attachment, kind: "audio" } : attachment;
}

export function fileRefusal({
  bytes = 0,
  kind,
  contentType,
}: Pick<Attachment, "bytes" | "kind" | "contentType">): Verdict | undefined {
  if (bytes === 0) return { reason: "tooSmall", message: "The file is empty." };
  if (contentType === "application/x-tgsticker") {
    return { reason: "unsupported", message: "A vector sticker cannot be read. Send its thumbnail instead." };
  }
  if (!kind) return { reason: "unsupported", message: "The file's content is no picture, sound, video or document." };
  if (kind === "audio" && bytes < minAudioBytes) {
    return {
      reason: "tooSmall",
      message: `Audio of ${bytes} bytes is empty or damaged; the least is ${minAudioBytes}.`,
    };
  }
  if (bytes > maxFileBytes) return { reason: "tooLarge", message: "The file is larger than the limit of 2 GiB." };
  return undefined;
}

/** What a run would do, for `--dry-run`. */
export function describePlan(content: UnplannedContent, config: Config, environment: ChainEnvironment): MessagePlan {
  const { attachments, activeModel } = planContent(content, config);
  return {
    attachments: attachments.map(({ index, uri, contentType = "unknown", bytes = 0, kind, verdict, isForEngines }) => {
      const entries = kind && !verdict ? chainOf(kind, { activeModel, isForEngines }, config, environment) : [];
      const chain = entries.map((entry) => ({
        model: entry.label,
        origin: entry.origin,
        skip: entryRefusal(entry, bytes),
      }));
      if (kind === "video" && !verdict && config.media.video.fallback) {
        chain.push({ model: "frames and sound", origin: "tools.media.video.fallback", skip: undefined });
      }
      const skip = verdict ?? (kind && chain.length === 0 ? noModelVerdict(kind) : undefined);
      return { index, uri, contentType, bytes, kind, skip, chain };
    }),
  };
}
