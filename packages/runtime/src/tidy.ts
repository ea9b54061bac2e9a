import { Failure } from "@mediabus/core/failure";
import { languageCodeOf } from "@mediabus/core/language";
import type { Reading } from "@mediabus/core/reading";

/** Gives every entry's answer the same form, and refuses a blank one. */
export function tidy({ text, language, segments = [], usage = {}, ...rest }: Reading): Reading {
  const words = clean(text);
  if (!words) throw new Failure("empty", "The answer was blank.");
  const code = languageCodeOf(language);
  const spoken = segments.map((segment) => ({ ...segment, text: clean(segment.text) })).filter(({ text }) => text);
  const billed = Object.entries(usage).filter(([, amount]) => amount !== undefined);
  return {
    ...rest,
    text: words,
    ...(code && { language: code }),
    ...(spoken.length > 0 && { segments: spoken }),
    ...(billed.length > 0 && { usage: Object.fromEntries(billed) }),
  };
}

/** Whisper marks silence in its text, and can stop half-way through a character. */
const clean = (text: string): string =>
  text
    .toWellFormed()
    .replace(/\[BLANK_AUDIO\] ?|\uFFFD/g, "")
    .trim();
