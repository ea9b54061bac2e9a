import type { Attempt } from "@mediabus/core/attempt";
import type { AttachmentResult, FileResult, MediaUnderstood } from "@mediabus/core/events/message-events";
import { dim, outcome, type Span, table, type View } from "../terminal/view.ts";
import { adviceOn, attachmentHeading, because } from "./attachment.ts";
import { formatSeconds } from "./units.ts";

export function resultView({ body, statusLine, attachments }: MediaUnderstood): View {
  return [...(body ? [body, ""] : []), statusLine, ...attachments.flatMap(attachmentView)];
}

function attachmentView(attachment: AttachmentResult): View {
  const { attempts, files = [] } = attachment;
  // A long recording has an attempt for each of its parts; only those that went wrong tell anything.
  const parts = attempts.filter((attempt) => attempt.part !== undefined && attempt.outcome === "ok");
  const rows = attempts.filter((attempt) => !parts.includes(attempt)).map((attempt) => attemptRow(attempt, files));
  for (const [model, read = []] of Object.entries(Object.groupBy(parts, (attempt) => attempt.model))) {
    rows.push([outcome("ok"), model, dim(`${read.length} parts`)]);
  }
  const told = attempts.some((attempt) => attempt.message && attachment.message?.endsWith(attempt.message));
  const notes = [
    ...(attachment.outcome === "ok" || told ? [] : [[outcome(attachment.outcome), because(attachment)]]),
    ...adviceOn(attachment).map((advice) => [outcome("note"), advice]),
  ];
  return ["", attachmentHeading(attachment), ...table([...rows, ...notes], "  ")];
}

export function attemptRow(attempt: Attempt, files: FileResult[] = []): Span[] {
  const { model, route, part, file = -1, cached, durationMs } = attempt;
  const name = files[file]?.filename;
  const label = [model, name && `(${name})`, route && `(${route})`, part && `(part ${part})`].filter(Boolean).join(" ");
  const took = cached ? "cached" : formatSeconds(durationMs / 1000);
  return [outcome(attempt.outcome), label, attempt.outcome === "ok" ? dim(took) : because(attempt)];
}
