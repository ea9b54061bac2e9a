import type { TimedText } from "@mediabus/core/reading";
import type { Span } from "@mediabus/media/losses";

/** A few words in a row, short enough that one person is likely to have said them all. */
export interface Phrase extends Span {
  words: TimedText[];
}

const windowSeconds = 1.5;
/** A word's times may miss its edges by this much. */
const marginSeconds = 0.1;
const [pauseSeconds, longPauseSeconds] = [0.25, 0.75];

/** How much better another voice must fit for the speaker to change between two words. */
export const changeCosts = { atTurn: 0.02, atBreak: 0.1, atPause: 0.15, inFlow: 0.25 };

const endsSentence = /[.!?…。！？؟।][\p{P}\s]*$/u;

export function changeCost(before: TimedText, after: TimedText): number {
  const pause = after.start - before.end;
  if (endsSentence.test(before.text.slice(-8))) return changeCosts.atTurn;
  if (pause >= longPauseSeconds) return changeCosts.atBreak;
  return pause >= pauseSeconds ? changeCosts.atPause : changeCosts.inFlow;
}

/** Cuts one channel's words wherever a turn may well end, and then into even lengths. */
export function phrasesOf(words: readonly TimedText[]): Phrase[] {
  const runs: TimedText[][] = [];
  for (const [index, word] of words.entries()) {
    const before = words[index - 1];
    if (!before || changeCost(before, word) < changeCosts.inFlow) runs.push([]);
    runs.at(-1)?.push(word);
  }
  return runs.flatMap((run) => {
    const { start, end } = spanOf(run);
    const length = lengthOfWindows({ start, end });
    const evenly = Map.groupBy(run, (word) => Math.floor(((word.start + word.end) / 2 - start) / length) || 0);
    return [...evenly.values()].map((words) => ({ words, ...spanOf(words) }));
  });
}

function spanOf(words: readonly Span[]): Span {
  const start = words[0]?.start ?? 0;
  return { start, end: Math.max(words.at(-1)?.end ?? 0, start) };
}

/** One for most phrases, and more for a sentence whose words have no times of their own. */
export function windowsOver(span: Span): Span[] {
  const length = lengthOfWindows(span);
  return Array.from({ length: Math.round((span.end - span.start) / length) || 1 }, (_, index) => ({
    start: span.start + index * length - marginSeconds,
    end: span.start + (index + 1) * length + marginSeconds,
  }));
}

const lengthOfWindows = ({ start, end }: Span): number =>
  (end - start) / Math.max(Math.round((end - start) / windowSeconds), 1);
