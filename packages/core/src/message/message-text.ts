import type { AttachmentResult, MediaUnderstood } from "../events/message-events.ts";
import { type Kind, kindFacts, kinds } from "../kind.ts";

type MessageText = Pick<MediaUnderstood, "body" | "commandBody" | "transcript" | "statusLine">;

interface Output {
  kind: Kind;
  text: string;
  /** From 1, among the selected attachments of its kind, so a failure leaves a gap in the numbers. */
  place: number;
  outOf: number;
}

/** The texts of `Media Understood`. `selected` holds the indexes of the attachments that were to be read, in order. */
export function messageText(
  caption: string | undefined,
  attachments: readonly AttachmentResult[],
  selected: readonly number[],
): MessageText {
  const chosen = selected.flatMap((index) => attachments.filter((attachment) => attachment.index === index));
  const outputs = kinds.flatMap((kind) => outputsOf(kind, ofKind(chosen, kind)));
  const userText = caption?.trim() || undefined;
  const transcript = transcriptOf(outputs.filter((output) => output.kind === "audio"));
  const statuses = kinds.flatMap((kind) => {
    const read = ofKind(chosen, kind);
    return statusOf(kind, read.length > 0 ? read : ofKind(attachments, kind)) ?? [];
  });
  return {
    body: outputs.length > 0 ? bodyOf(outputs, userText) : (caption ?? ""),
    commandBody: userText ?? transcript,
    transcript,
    statusLine: `📎 Media: ${statuses.join(" · ") || "none"}`,
  };
}

function ofKind(attachments: readonly AttachmentResult[], kind: Kind): AttachmentResult[] {
  return attachments.filter((attachment) => attachment.capability === kind);
}

function outputsOf(kind: Kind, results: AttachmentResult[]): Output[] {
  return results.flatMap(({ outcome, text }, index) =>
    outcome === "ok" && text ? [{ kind, text, place: index + 1, outOf: results.length }] : [],
  );
}

function bodyOf(outputs: Output[], userText: string | undefined): string {
  const caption = userText ? [`User text:\n${userText}`] : [];
  const isAlone = outputs.length === 1;
  const blocks = outputs.map(({ kind, text, place, outOf }) => {
    const { title, label } = kindFacts[kind];
    const heading = outOf > 1 ? `[${title} ${place}/${outOf}]` : `[${title}]`;
    return [heading, ...(isAlone ? caption : []), `${label}:`, text].join("\n");
  });
  return [...(isAlone ? [] : caption), ...blocks].join("\n\n");
}

function transcriptOf(outputs: Output[]): string | undefined {
  if (outputs.length < 2) return outputs[0]?.text;
  return outputs.map(({ place, text }) => `Audio ${place}:\n${text}`).join("\n\n");
}

function statusOf(kind: Kind, results: AttachmentResult[]): string | undefined {
  const read = results.filter((result) => result.outcome === "ok");
  if (read.length > 0) {
    const share = read.length < results.length ? ` ${read.length}/${results.length}` : "";
    return `${kind}${share} ok${bracketed(read.map((result) => result.model))}`;
  }
  const worst = results.find((result) => result.outcome === "failed") ?? results[0];
  return worst && `${kind} ${worst.outcome}${bracketed([worst.reason])}`;
}

function bracketed(words: (string | undefined)[]): string {
  const list = [...new Set(words)].filter(Boolean).join(", ");
  return list && ` (${list})`;
}
