import type { Entry } from "@mediabus/core/chain/entry";
import type { Reading } from "@mediabus/core/reading";
import { withoutMarkup } from "./markup.ts";

/** What is done to every answer from elsewhere: it keeps what the entry asked for, and says what it cannot give. */
export function asAsked(answer: Reading, entry: Entry): Reading {
  const reading = withoutMarkup(answer, entry.kind);
  const segments = reading.segments?.map(({ words, speaker, ...segment }) => ({
    ...segment,
    words: entry.words ? words : undefined,
    speaker: entry.speakers ? speaker : undefined,
  }));
  const lacksWords = entry.kind === "audio" && entry.words && !segments?.some(({ words }) => words?.length);
  const notices = [...(reading.notices ?? []), `${entry.label} gave no word times.`];
  return { ...reading, segments, ...(lacksWords && { notices }) };
}
