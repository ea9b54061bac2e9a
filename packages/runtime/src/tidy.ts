import { Failure } from "@mediabus/core/failure";
import { languageCodeOf } from "@mediabus/core/language";
import type { Reading, Segment, TimedText } from "@mediabus/core/reading";
import { billedIn, throwBilled } from "@mediabus/core/usage/billed";

/** Far past any recording that we read. Beyond it a number is a server's fault. */
const maxSeconds = 48 * 3600;

const timesNotice = "Some of the times that the model gave were impossible, and are estimates from their neighbours.";

/** Gives every entry's answer the same form, which any JSON parser and table can take, and refuses a blank one. */
export function tidy({ text, language, segments = [], usage, ...rest }: Reading): Reading {
  // Pages point into the text, so its length must not change.
  const words = rest.pages ? text.toWellFormed() : clean(text);
  if (!words.trim() && !rest.ocr?.text.trim() && !rest.hasFiles) {
    throwBilled(new Failure("empty", "The answer was blank."), usage);
  }
  const code = languageCodeOf(language);
  const spoken = withText(segments);
  const hasWrongTimes = spoken.some((segment) => [segment, ...(segment.words ?? [])].some(isWronglyTimed));
  const billed = billedIn(usage);
  return {
    ...rest,
    text: words,
    ...(code && { language: code }),
    ...(spoken.length > 0 && { segments: onTime(spoken).map(tidySegment) }),
    ...(billed && { usage: billed }),
    ...(hasWrongTimes && { notices: [...(rest.notices ?? []), timesNotice] }),
  };
}

const clean = (text: string): string => text.toWellFormed().trim();

const withText = <Timed extends TimedText>(list: Timed[]): Timed[] =>
  list.map((timed) => ({ ...timed, text: clean(timed.text) })).filter(({ text }) => text);

function tidySegment({ language, confidence, speaker, words = [], ...timed }: Segment): Segment {
  const code = languageCodeOf(language);
  const said = onTime(withText(words), timed);
  return {
    ...timed,
    ...(code && { language: code }),
    ...(confidence !== undefined && confidence >= 0 && confidence <= 1 && { confidence }),
    ...(speaker && { speaker: speaker.toWellFormed() }),
    ...(said.length > 0 && { words: said }),
  };
}

const isTime = (seconds: number): boolean => seconds >= 0 && seconds <= maxSeconds;
const isWronglyTimed = ({ start, end }: TimedText): boolean => !isTime(start) || !isTime(end) || end < start;
const toThousandths = (amount: number): number => Math.round(amount * 1000) / 1000;

/** Words are worth more than their times, so a wrong time gives way to the nearest right one, and nothing is dropped. */
function onTime<Timed extends TimedText>(list: Timed[], within?: TimedText): Timed[] {
  let reached = within?.start ?? 0;
  return list.map((timed, index) => {
    const start = isTime(timed.start) ? timed.start : reached;
    const next = list[index + 1]?.start ?? within?.end ?? start;
    reached = [timed.end, next].find((end) => isTime(end) && end >= start) ?? start;
    return { ...timed, start: toThousandths(start), end: toThousandths(reached) };
  });
}
