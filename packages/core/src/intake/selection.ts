import { fallsBackOnEngines } from "../chain/to-entry.ts";
import type { Config } from "../config.ts";
import type { Context } from "../events/envelope.ts";
import type { Reason } from "../failure.ts";
import { type Kind, kinds } from "../kind.ts";
import { exclusionOf } from "../message/scope.ts";

interface Candidate {
  index: number;
  kind: Kind;
  origin: "path" | "url";
}

export interface Selection {
  /** Indexes in the order of their outputs: image, audio, video, and within a kind as `prefer` has them. */
  selected: number[];
  /** Those of them that vendors and programs do not get. */
  forEngines: Set<number>;
  skipped: Map<number, { reason: Reason; message: string }>;
}

/** Decides which attachments are read, and gives a reason for each of the others. */
export function selectAttachments(
  config: Config,
  context: Omit<Context, "metadata">,
  attachments: readonly Candidate[],
): Selection {
  const selection: Selection = { selected: [], forEngines: new Set(), skipped: new Map() };
  for (const kind of kinds) {
    const { limit: set, prefer } = config.media[kind].attachments;
    const limit = set ?? (fallsBackOnEngines(config, kind) ? Infinity : 1);
    const exclusion = exclusionOf(config, kind, context);
    const message = `The limit of ${limit} is reached. To read more, give tools.media.${kind}.attachments mode "all" and a higher maxAttachments.`;
    const ofKind = attachments.filter((attachment) => attachment.kind === kind);
    for (const [place, { index }] of inPreferredOrder(ofKind, prefer).entries()) {
      if (!exclusion && place < limit) selection.selected.push(index);
      else selection.skipped.set(index, exclusion ?? { reason: "notSelected", message });
      if (place >= (set ?? 1)) selection.forEngines.add(index);
    }
  }
  return selection;
}

function inPreferredOrder(attachments: Candidate[], prefer: "first" | "last" | Candidate["origin"]): Candidate[] {
  if (prefer === "last") return attachments.toReversed();
  return attachments.toSorted((a, b) => Number(b.origin === prefer) - Number(a.origin === prefer));
}
