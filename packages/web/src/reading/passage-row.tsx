import type { Segment } from "@mediabus/core/reading";
import type { ComponentChildren, VNode } from "preact";
import { clock, percent } from "../format.ts";
import { type Passage, type Position, speakerClass, timeAt } from "./passages.ts";

interface PassageRowProps {
  passage: Passage;
  doubtLimit: number;
  speakerNames?: Record<string, string>;
  /** Set while the player is in this passage. */
  position?: Position;
  /** Tab stops at one passage only, and the arrow keys reach the others. */
  isTabStop?: boolean;
  /** Unset where there is nothing to play. */
  onSeek?(seconds: number): void;
}

const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}。，、！？]$/u;

/** Its words are plain text and no elements, which keeps a long transcript light and lets the browser search it. */
export function PassageRow({ passage, doubtLimit, speakerNames, position, isTabStop, onSeek }: PassageRowProps): VNode {
  const { start, segments, speaker, isNewTurn, gap } = passage;
  // A key, which clicks with no count, plays from the word that the arrow keys have chosen.
  const litStart = position?.word?.start ?? segments[position?.segment ?? 0]?.start ?? start;

  function sentence(segment: Segment, index: number): ComponentChildren {
    const { confidence = 1, text } = segment;
    const isDoubtful = confidence < doubtLimit;
    const onClick = (event: MouseEvent & { currentTarget: Element }): void => {
      // A drag that selects text also ends in a click.
      if (getSelection()?.isCollapsed !== false) onSeek?.(timeAt(segment, offsetOf(event)));
    };
    return [
      // biome-ignore lint/a11y: the passage's button does this for the keyboard.
      <span
        key={index}
        class={isDoubtful ? "doubtful" : undefined}
        title={isDoubtful ? `Doubtful: ${percent(confidence)} sure` : undefined}
        onClick={onClick}
      >
        {position?.segment === index ? lit(text, position) : text}
      </span>,
      unspaced.test(text) ? "" : " ",
    ];
  }

  return (
    <div class={`passage ${speakerClass(speaker)}${position ? " current" : ""}`}>
      {onSeek ? (
        <button
          type="button"
          class="time"
          tabIndex={isTabStop ? 0 : -1}
          aria-label={`Play from ${clock(start)}`}
          onClick={({ detail }) => onSeek(detail === 0 ? litStart : start)}
        >
          {clock(start)}
        </button>
      ) : (
        <span class="time">{clock(start)}</span>
      )}
      {speaker && isNewTurn && <strong class="speaker">{speakerNames?.[speaker] ?? `Speaker ${speaker}`}</strong>}
      {gap ? (
        <p class="gap">
          Not read, up to {clock(gap.end)}
          {gap.reason && ` (${gap.reason})`}
        </p>
      ) : (
        <p dir="auto" lang={segments[0]?.language}>
          {segments.map(sentence)}
        </p>
      )}
    </div>
  );
}

function lit(text: string, { word }: Position): ComponentChildren {
  if (!word) return <mark class="whole">{text}</mark>;
  return [text.slice(0, word.from), <mark key="word">{text.slice(word.from, word.to)}</mark>, text.slice(word.to)];
}

/** How many characters of the clicked element's text lie before the pointer. */
function offsetOf({ clientX, clientY, currentTarget }: MouseEvent & { currentTarget: Element }): number {
  const caret = document.caretPositionFromPoint?.(clientX, clientY);
  // Safari has only the older call.
  const older = caret ? undefined : document.caretRangeFromPoint?.(clientX, clientY);
  const node = caret?.offsetNode ?? older?.startContainer;
  if (!node || !currentTarget.contains(node)) return 0;
  const before = new Range();
  before.setStart(currentTarget, 0);
  before.setEnd(node, caret?.offset ?? older?.startOffset ?? 0);
  return before.toString().length;
}
