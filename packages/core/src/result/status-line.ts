import type { AttachmentResult } from "../events/message-events.ts";
import { kinds } from "../kind.ts";

/** Accounts for every attachment: for each kind those that were chosen and then the rest, and last any of no kind. */
export function statusLineOf(attachments: readonly AttachmentResult[], chosen: readonly AttachmentResult[]): string {
  const others = attachments.filter((attachment) => !chosen.includes(attachment));
  const statuses = [...kinds, undefined].flatMap((kind) =>
    [chosen, others]
      .map((results) => results.filter((result) => result.kind === kind))
      .filter((results) => results.length > 0)
      .map((results) => `${kind ?? "file"} ${statusOf(results)}`),
  );
  return `📎 Media: ${statuses.join(" · ") || "none"}`;
}

function statusOf(results: AttachmentResult[]): string {
  const read = results.filter(({ outcome }) => outcome === "ok");
  if (read.length > 0) {
    const share = read.length < results.length ? `${read.length}/${results.length} ` : "";
    const models = new Set(read.flatMap(({ model }) => model ?? []));
    return `${share}${read.some(({ partial }) => partial) ? "partial" : "ok"} (${[...models].join(", ")})`;
  }
  const outcome = results.some((result) => result.outcome === "failed") ? "failed" : "skipped";
  const reasons = [...Map.groupBy(results, ({ reason }) => reason)].map(([reason, { length }]) =>
    length > 1 ? `${reason} ×${length}` : reason,
  );
  return `${outcome} (${reasons.join(", ")})`;
}
