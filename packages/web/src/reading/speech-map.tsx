import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Passage, speakerClass } from "./passages.ts";

/** Shows along a player's track who speaks when, and what went unread. It has one shape for each colour. */
export function SpeechMap({ passages, length }: { passages: Passage[]; length: number }): VNode {
  return useMemo(() => {
    const outlines = new Map<string, string>();
    for (const { segments, speaker, gap } of passages) {
      const colour = gap ? "gap" : speakerClass(speaker);
      const boxes = (gap ? [gap] : segments).map(({ start, end }) => `M${start} 0H${end}V1H${start}z`);
      outlines.set(colour, (outlines.get(colour) ?? "") + boxes.join(""));
    }
    return (
      <svg class="speech-map" viewBox={`0 0 ${length} 1`} preserveAspectRatio="none" aria-hidden="true">
        {[...outlines].map(([colour, outline]) => (
          <path key={colour} class={colour} d={outline} />
        ))}
      </svg>
    );
  }, [passages, length]);
}
