import { type AttachmentResult, MediaUnderstood } from "../events/message-events.ts";
import type { UnsavedMessage } from "../message/lifecycle.ts";
import type { MessageServices } from "../message/services.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { renewSubtitles } from "./subtitle-files.ts";

const keptWarning = "The retry read this less well, so it keeps its earlier reading.";

type Services = Pick<MessageServices, "results">;

/** The result of the run before, during a retry. */
export async function earlierResultOf(
  { earlierResultKey }: UnsavedMessage,
  { results }: Services,
): Promise<MediaUnderstood | undefined> {
  const text = earlierResultKey && (await results.getText(earlierResultKey));
  return text ? MediaUnderstood.parse(JSON.parse(text)) : undefined;
}

/** A retry never loses: an attachment that it read worse keeps what it had, beside the retry's own attempts. */
export function keepBetter(
  attachments: AttachmentResult[],
  earlier: MediaUnderstood,
  services: Services,
): Promise<AttachmentResult[]> {
  return mapFewAtOnce(attachments, async (now) => {
    const before = earlier.attachments[now.index];
    if (!before || !isWorse(now, before)) return now;
    await renewSubtitles(earlier.messageId, before.subtitles, services);
    const others = before.warnings?.filter((warning) => !warning.startsWith(keptWarning)) ?? [];
    const cause = now.reason ? ` (${now.reason}) ${now.message}` : "";
    return { ...before, cached: true, warnings: [...others, keptWarning + cause], attempts: now.attempts };
  });
}

function isWorse(now: AttachmentResult, before: AttachmentResult): boolean {
  if (before.outcome !== "ok") return false;
  if (now.outcome !== "ok") return true;
  // The same words with a loss that we used not to notice are the truer result.
  if (now.text === before.text) return false;
  const unread = now.losses?.filter(({ code }) => code.startsWith("unread")) ?? [];
  const hasNewHole = !before.partial && unread.some(({ start, pages }) => start !== undefined || pages);
  if (unread.length > 0 && lengthOf(now) < lengthOf(before)) return true;
  return hasNewHole ? !now.text?.includes(before.text ?? "") : !before.partial && isStopgap(now, before);
}

/** Without the marks that stand for what is missing. */
function lengthOf({ text = "" }: AttachmentResult): number {
  return text.replace(/\[(gap [\d:-]+|pages [\d-]+ unread)\]/g, "").length;
}

/** A model that wrote the earlier reading was tried or passed over, and a later entry stood in for it. */
function isStopgap({ attempts }: AttachmentResult, { model = "" }: AttachmentResult): boolean {
  return model.split(" + ").some((writer) => {
    const own = attempts.filter((attempt) => attempt.model === writer);
    return own.length > 0 && own.every(({ outcome }) => outcome !== "ok");
  });
}
