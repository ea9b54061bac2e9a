import type { Ocr } from "@mediabus/core/reading";
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { clock } from "../format.ts";
import { Scroller } from "../parts/scroller.tsx";

/** The text on each screen of a video or an animation, by when it first shows. */
export function ScreenText({ ocr, onSeek }: { ocr: Ocr; onSeek?(seconds: number): void }): VNode | null {
  const seek = useRef(onSeek);
  seek.current = onSeek;
  const screens = useMemo(
    () =>
      [...Map.groupBy(ocr.lines, ({ start = 0 }) => start)].map(([start, lines]) => (
        <div key={start} class="passage">
          {onSeek ? (
            <button
              type="button"
              class="time"
              aria-label={`Go to ${clock(start)}`}
              onClick={() => seek.current?.(start)}
            >
              {clock(start)}
            </button>
          ) : (
            <span class="time">{clock(start)}</span>
          )}
          <p class="prose" dir="auto">
            {lines.map(({ text }) => text).join("\n")}
          </p>
        </div>
      )),
    [ocr, Boolean(onSeek)],
  );
  if (screens.length === 0) return null;
  return (
    <section>
      <h3>Text on screen</h3>
      <Scroller label="Text on screen" class="passages">
        {screens}
      </Scroller>
    </section>
  );
}
