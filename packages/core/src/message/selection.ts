import { type Capability, capabilities } from "../capability.ts";
import type { Config } from "../config/config.ts";
import type { Context } from "../events/envelope.ts";
import type { Reason } from "../failure.ts";
import { refusalOf } from "./scope.ts";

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

/** Decides which attachments are read, and gives a reason for each of the others. */
export function selectAttachments(
  config: Config,
  context: Omit<Context, "metadata">,
  attachments: readonly Candidate[],
): Selection {
  const selection: Selection = { selected: [], skipped: new Map() };
  for (const capability of capabilities) {
    const { mode, maxAttachments, prefer } = config.media[capability].attachments;
    const limit = mode === "all" ? maxAttachments : 1;
    const refusal = refusalOf(config, capability, context);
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
