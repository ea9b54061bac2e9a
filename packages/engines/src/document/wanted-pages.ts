import type { EngineEntry } from "@mediabus/core/chain/entry";
import type { PageRange } from "@mediabus/core/reading";

/** The pages that the message asks for, and those of them that `maxPages` lets through. */
export function wantedPages({ settings }: EngineEntry): { asked: PageRange; allowed: PageRange } {
  const [first, last] = [Number(settings.first ?? 1), Number(settings.last ?? Infinity)];
  return { asked: { first, last }, allowed: { first, last: Math.min(last, first + Number(settings.maxPages) - 1) } };
}
