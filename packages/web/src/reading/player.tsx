import type { ComponentChildren, VNode } from "preact";
import { clock } from "../format.ts";
import { Icon } from "../parts/icon.tsx";
import { Notice } from "../parts/notice.tsx";
import type { Playback } from "./use-playback.ts";
import type { Trouble } from "./use-source.ts";

const rates = [1, 1.25, 1.5, 2, 0.75];
const arrowSeconds: Record<string, number> = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5 };

interface PlayerProps {
  playback: Playback;
  /** As the server measured it. */
  durationSeconds?: number;
  /** Drawn along the track. */
  children?: ComponentChildren;
}

export function Player({ playback, durationSeconds, children }: PlayerProps): VNode {
  const { seconds, rate, isPlaying, trouble, seek } = playback;
  const length = durationSeconds ?? playback.length ?? 0;
  if (trouble) return <Unplayable trouble={trouble} />;

  function onKeyDown(event: KeyboardEvent): void {
    const step = arrowSeconds[event.key];
    if (!step) return;
    event.preventDefault();
    seek(Math.min(Math.max(seconds + step, 0), length));
  }

  return (
    <div class="player">
      <audio {...playback.element} />
      <button
        type="button"
        class="button primary round"
        aria-label={isPlaying ? "Pause" : "Play"}
        onClick={playback.toggle}
      >
        <Icon name={isPlaying ? "pause" : "play"} />
      </button>
      <div class="track" style={{ "--played": `${length ? Math.min(seconds / length, 1) * 100 : 0}%` }}>
        {children ?? <div class="plain-track" />}
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={`${clock(seconds)} of ${clock(length)}`}
          max={length}
          step="any"
          value={seconds}
          onInput={({ currentTarget }) => seek(currentTarget.valueAsNumber)}
          onKeyDown={onKeyDown}
        />
      </div>
      <span class="figures muted small-print">
        {clock(seconds)} / {clock(length)}
      </span>
      <button
        type="button"
        class="button small rate"
        onClick={() => playback.setRate(rates[rates.indexOf(rate) + 1] ?? 1)}
      >
        <span class="unseen">Speed </span>
        {rate}×
      </button>
    </div>
  );
}

export function Unplayable({ trouble: { text, retry } }: { trouble: Trouble }): VNode {
  return (
    <div class="unplayable">
      <Notice tone="note">
        <p>{text}</p>
        {retry && (
          <button type="button" class="button small" onClick={retry}>
            Try again
          </button>
        )}
      </Notice>
    </div>
  );
}
