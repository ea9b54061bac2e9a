import { isSpeechCommand } from "@mediabus/core/chain/commands";
import type { Entry } from "@mediabus/core/chain/entry";
import type { Loss } from "@mediabus/core/loss";
import type { Reading } from "@mediabus/core/reading";
import { withUsage } from "@mediabus/core/usage/billed";
import { lossesOfCharacters } from "@mediabus/media/losses";
import type { Answer } from "./adapter.ts";
import { withoutMarkup } from "./markup.ts";
import { mayRefuseToTranscribe, requireAnswer } from "./refusals.ts";

/** What is done to every answer from elsewhere: it keeps what the entry asked for, and says what it cannot give. */
export function asAsked({ isFromGeneralModel = false, ...answer }: Answer, entry: Entry, unsent: Loss[] = []): Reading {
  return withUsage(answer.usage, () => fitted(answer, entry, isFromGeneralModel, unsent));
}

function fitted(answer: Reading, entry: Entry, isGeneral: boolean, unsent: Loss[]): Reading {
  const isTranscript = entry.type === "cli" && isSpeechCommand(entry.command);
  const reading = withoutMarkup(answer, isTranscript ? "audio" : entry.kind);
  // In a transcript, these may be the very words that were said.
  if (!isTranscript && entry.kind !== "audio") requireAnswer(reading.text);
  const mayBeRefusal = entry.kind === "audio" && isGeneral && mayRefuseToTranscribe(reading.text);
  const segments = reading.segments?.map(({ words, speaker, ...segment }) => ({
    ...segment,
    words: entry.words || entry.speakers ? words : undefined,
    speaker: entry.speakers ? speaker : undefined,
  }));
  const lacksWords = entry.kind === "audio" && entry.words && !segments?.some(({ words }) => words?.length);
  const notices = [...(reading.notices ?? []), `${entry.label} gave no word times.`];
  const losses = [...(reading.losses ?? []), ...unsent, ...lossesOfCharacters(reading.text)];
  return {
    ...reading,
    segments,
    ...(mayBeRefusal && { mayBeRefusal }),
    ...(lacksWords && { notices }),
    ...(losses.length > 0 && { losses }),
  };
}
