import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { VNode } from "preact";
import { Notice, Sentence } from "../parts/notice.tsx";
import { failureAdvice, partialAdvice } from "./advice.ts";

/** What is missing of an attachment, why, and what to do. */
export function Verdict({ attachment }: { attachment: AttachmentResult }): VNode | null {
  const { outcome, partial, warnings = [] } = attachment;
  const shown = (sentences: string[]): VNode[] => sentences.map((text, index) => <Sentence key={index} text={text} />);
  if (outcome === "ok" && !partial) return warnings.length > 0 ? <Notice tone="note">{shown(warnings)}</Notice> : null;

  const { title, sentences } = outcome === "ok" ? partialAdvice(attachment) : failureAdvice(attachment);
  return (
    <Notice tone={outcome === "ok" ? "partial" : outcome} title={title}>
      {shown(sentences)}
    </Notice>
  );
}
