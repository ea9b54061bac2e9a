import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Scroller } from "../parts/scroller.tsx";
import { PassageRow } from "./passage-row.tsx";
import { doubtLimitOf, type Passage, positionAt } from "./passages.ts";
import { useFollowing } from "./use-following.ts";
import type { Playback } from "./use-playback.ts";

interface TranscriptProps {
  passages: Passage[];
  model?: string;
  playback: Playback;
}

export function Transcript({ passages, model, playback }: TranscriptProps): VNode {
  const { seconds, isPlaying, trouble } = playback;
  const box = useRef<HTMLDivElement>(null);
  const latest = useRef(playback);
  latest.current = playback;
  const doubtLimit = doubtLimitOf(model);
  const position = isPlaying || seconds > 0 ? positionAt(passages, seconds) : undefined;
  const { isAway, comeBack } = useFollowing(
    box,
    seconds,
    `${position?.passage} ${position?.segment} ${position?.word?.from}`,
  );

  const shared = useMemo(
    () => ({ doubtLimit, onSeek: trouble ? undefined : (time: number) => latest.current.playFrom(time) }),
    [doubtLimit, trouble],
  );
  const hasDoubts = useMemo(
    () => passages.some(({ segments }) => segments.some(({ confidence = 1 }) => confidence < doubtLimit)),
    [passages, doubtLimit],
  );
  // Preact skips a node that it has seen before, so playing draws only the current passage again.
  const idleRows = useMemo(
    () => passages.map((passage, index) => <PassageRow key={index} passage={passage} {...shared} />),
    [passages, shared],
  );
  const rows = useMemo(() => {
    const index = position?.passage ?? 0;
    const passage = passages[index];
    return passage
      ? idleRows.with(index, <PassageRow key={index} passage={passage} position={position} isTabStop {...shared} />)
      : [];
  }, [idleRows, position?.passage, position?.segment, position?.word?.from]);
  const list = useMemo(
    () => (
      <Scroller label="Transcript" class={trouble ? "passages" : "passages playable"} elementRef={box}>
        {rows}
      </Scroller>
    ),
    [rows],
  );

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys that are pressed on its buttons.
    <div class="transcript" onKeyDown={moveFocus}>
      {list}
      {isAway && isPlaying && (
        <button type="button" class="button small primary come-back" onClick={comeBack}>
          Back to what is playing
        </button>
      )}
      {hasDoubts && (
        <p class="legend muted small-print">
          The model was unsure of <span class="doubtful">underlined passages</span>.
        </p>
      )}
    </div>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const row = (event.target as Element).closest(".passage");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus();
}
