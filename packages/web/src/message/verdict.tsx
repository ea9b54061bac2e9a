import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { VNode } from "preact";
import { Notice, Sentence } from "../parts/notice.tsx";
import { adviceFor, partialAdvice } from "./advice.ts";

/** What is missing of an attachment, why, and what to do. */
export function Verdict({ attachment }: { attachment: AttachmentResult }): VNode | null {
  const { outcome, partial, reason, message, warnings = [] } = attachment;
  const sentences = [...(message ? [message] : []), ...warnings].map((text, index) => (
    <Sentence key={index} text={text} />
  ));
  if (outcome === "ok" && !partial) return sentences.length > 0 ? <Notice tone="note">{sentences}</Notice> : null;

  const { title, remedy } = outcome === "ok" ? partialAdvice(attachment) : adviceFor(reason);
  return (
    <Notice tone={outcome === "ok" ? "partial" : outcome} title={title}>
      {sentences}
      <Sentence text={remedy} />
    </Notice>
  );
}
