import { type Capability, capabilities } from "../capability.ts";
import type { AttachmentResult, MediaUnderstood } from "../events/message-events.ts";

type MessageText = Pick<MediaUnderstood, "body" | "commandBody" | "transcript" | "statusLine">;

interface Output {
  capability: Capability;
  text: string;
  /** From 1, among the selected attachments of its kind, so a failure leaves a gap in the numbers. */
  place: number;
  outOf: number;
}

const headings = {
  image: { title: "Image", label: "Description" },
  audio: { title: "Audio", label: "Transcript" },
  video: { title: "Video", label: "Description" },
} satisfies Record<Capability, unknown>;

/** The texts of `Media Understood`. `selected` holds the indexes of the attachments that were to be read, in order. */
export function messageText(
  caption: string | undefined,
  attachments: readonly AttachmentResult[],
  selected: readonly number[],
): MessageText {
  const chosen = selected.flatMap((index) => attachments.filter((attachment) => attachment.index === index));
  const outputs = capabilities.flatMap((capability) => outputsOf(capability, ofKind(chosen, capability)));
  const userText = caption?.trim() || undefined;
  const transcript = transcriptOf(outputs.filter((output) => output.capability === "audio"));
  const statuses = capabilities.flatMap((capability) => {
    const read = ofKind(chosen, capability);
    return statusOf(capability, read.length > 0 ? read : ofKind(attachments, capability)) ?? [];
  });
  return {
    body: outputs.length > 0 ? bodyOf(outputs, userText) : (caption ?? ""),
    commandBody: userText ?? transcript,
    transcript,
    statusLine: `📎 Media: ${statuses.join(" · ") || "none"}`,
  };
}

function ofKind(attachments: readonly AttachmentResult[], capability: Capability): AttachmentResult[] {
  return attachments.filter((attachment) => attachment.capability === capability);
}

function outputsOf(capability: Capability, results: AttachmentResult[]): Output[] {
  return results.flatMap(({ outcome, text }, index) =>
    outcome === "ok" && text ? [{ capability, text, place: index + 1, outOf: results.length }] : [],
  );
}

function bodyOf(outputs: Output[], userText: string | undefined): string {
  const caption = userText ? [`User text:\n${userText}`] : [];
  const isAlone = outputs.length === 1;
  const blocks = outputs.map(({ capability, text, place, outOf }) => {
    const { title, label } = headings[capability];
    const heading = outOf > 1 ? `[${title} ${place}/${outOf}]` : `[${title}]`;
    return [heading, ...(isAlone ? caption : []), `${label}:`, text].join("\n");
  });
  return [...(isAlone ? [] : caption), ...blocks].join("\n\n");
}

function transcriptOf(outputs: Output[]): string | undefined {
  if (outputs.length < 2) return outputs[0]?.text;
  return outputs.map(({ place, text }) => `Audio ${place}:\n${text}`).join("\n\n");
}

function statusOf(capability: Capability, results: AttachmentResult[]): string | undefined {
  const read = results.filter((result) => result.outcome === "ok");
  if (read.length > 0) {
    const share = read.length < results.length ? ` ${read.length}/${results.length}` : "";
    return `${capability}${share} ok${bracketed(read.map((result) => result.model))}`;
  }
  const worst = results.find((result) => result.outcome === "failed") ?? results[0];
  return worst && `${capability} ${worst.outcome}${bracketed([worst.reason])}`;
}

function bracketed(words: (string | undefined)[]): string {
  const list = [...new Set(words)].filter(Boolean).join(", ");
  return list && ` (${list})`;
}
