import { type Capability, capabilities } from "../capability.ts";
import type { Config } from "../config/config.ts";
import type { Reason } from "../failure.ts";
import { type Chat, denialIn } from "./scope.ts";

interface Candidate {
  index: number;
  capability: Capability;
  origin: "path" | "url";
}

export interface Selection {
  /** Indexes in the order of their outputs: image, audio, video, and within a kind as `prefer` has them. */
  selected: number[];
  skipped: Map<number, { reason: Reason; message: string }>;
}

/** Why a capability may not run in this chat. Nothing if it may. */
export function refusalOf(
  config: Config,
  capability: Capability,
  chat: Chat,
): { reason: "disabled" | "scope"; message: string } | undefined {
  const { enabled, scope } = config.media[capability];
  if (!enabled) return { reason: "disabled", message: `tools.media.${capability}.enabled is false.` };
  const denial = denialIn(scope, chat);
  return denial
    ? { reason: "scope", message: `tools.media.${capability}.scope.${denial} denies this chat.` }
    : undefined;
}

/** Decides which attachments are read, and gives a reason for each of the others. */
export function selectAttachments(config: Config, chat: Chat, attachments: readonly Candidate[]): Selection {
  const selection: Selection = { selected: [], skipped: new Map() };
  for (const capability of capabilities) {
    const { mode, maxAttachments, prefer } = config.media[capability].attachments;
    const limit = mode === "all" ? maxAttachments : 1;
    const refusal = refusalOf(config, capability, chat);
    const message = `The limit of ${limit} is reached. To read more, give tools.media.${capability}.attachments mode "all" and a higher maxAttachments.`;
    const ofKind = attachments.filter((attachment) => attachment.capability === capability);
    for (const [place, { index }] of inPreferredOrder(ofKind, prefer).entries()) {
      if (!refusal && place < limit) selection.selected.push(index);
      else selection.skipped.set(index, refusal ?? { reason: "notSelected", message });
    }
  }
  return selection;
}

function inPreferredOrder(attachments: Candidate[], prefer: "first" | "last" | Candidate["origin"]): Candidate[] {
  if (prefer === "last") return attachments.toReversed();
  return attachments.toSorted((a, b) => Number(b.origin === prefer) - Number(a.origin === prefer));
}
