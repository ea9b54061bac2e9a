import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Scroller } from "../parts/scroller.tsx";
import { PassageRow } from "./passage-row.tsx";
import { doubtLimitOf, type Passage, positionAt, stepFrom } from "./passages.ts";
import { useFollowing } from "./use-following.ts";
import type { Playback } from "./use-playback.ts";

interface TranscriptProps {
  passages: Passage[];
  model?: string;
  speakerNames?: Record<string, string>;
  playback: Playback;
}

const arrows: Record<string, { rowStep?: number; wordStep?: 1 | -1 }> = {
  ArrowUp: { rowStep: -1 },
  ArrowDown: { rowStep: 1 },
  ArrowLeft: { wordStep: -1 },
  ArrowRight: { wordStep: 1 },
};

export function Transcript({ passages, model, speakerNames, playback }: TranscriptProps): VNode {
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
    () => ({ doubtLimit, speakerNames, onSeek: trouble ? undefined : (time: number) => latest.current.playFrom(time) }),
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

  function onKeyDown(event: KeyboardEvent): void {
    const rowElements = [...(box.current?.children ?? [])];
    const row = rowElements.findIndex((element) => element.contains(event.target as Node));
    const { rowStep = 0, wordStep } = arrows[event.key] ?? {};
    if (row < 0 || !(rowStep || wordStep)) return;
    event.preventDefault();
    const from = row === position?.passage ? seconds : (passages[row]?.start ?? 0);
    const time = wordStep && stepFrom(passages, from, wordStep);
    if (time !== undefined) playback.seek(time);
    const next = time === undefined ? row + rowStep : (positionAt(passages, time)?.passage ?? row);
    rowElements[next]?.querySelector("button")?.focus({ preventScroll: Boolean(wordStep) });
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys that are pressed on its buttons.
    <div class="transcript" onKeyDown={onKeyDown}>
      {list}
      {isAway && isPlaying && (
        <button type="button" class="button small primary come-back" onClick={comeBack}>
          Back to what is playing
        </button>
      )}
      <p class="legend keys muted small-print">The arrow keys choose a word, and Enter plays from it.</p>
      {hasDoubts && (
        <p class="legend muted small-print">
          The model was unsure of <span class="doubtful">underlined passages</span>.
        </p>
      )}
    </div>
  );
}
