import type { Loss } from "../loss.ts";
import type { Verdict } from "../verdict.ts";
import { type Finding, isRead, remarksOf } from "./finding.ts";
import { joinParts, type Part, placedSegments, withoutTimes } from "./join-parts.ts";
import { passagesOf } from "./passages.ts";
import { joinSpeech, numbered } from "./speakers.ts";
import { type SpokenWord, type ToldSpeakers, timedWordsOf, withLabels } from "./told-speakers.ts";
import { whyUnread } from "./why-unread.ts";

/** A recording that was read whole, or else in parts. */
export interface Speech {
  whole: Finding;
  parts: Part[];
}

/** How the job that tells its speakers has ended. With neither, it had no timed words to go by. */
export interface Telling {
  told?: ToldSpeakers;
  verdict?: Verdict;
}

export function spokenWordsOf({ whole, parts }: Speech): SpokenWord[] {
  return timedWordsOf(parts.length > 0 ? placedSegments(parts) : (whole.segments ?? []));
}

export function joinRecording({ whole, parts }: Speech, tellsSpeakers: boolean, telling?: Telling): Finding {
  const joined =
    parts.length > 0 ? joinParts(whole, parts, tellsSpeakers, telling?.told) : byTurns(whole, telling?.told);
  if (!telling || telling.told || !isRead(joined)) return joined;
  const hasChannels = parts.some(({ voice }) => voice !== undefined);
  const loss = telling.verdict ? untold(telling.verdict, hasChannels) : withoutTimes;
  return { ...joined, ...remarksOf(joined, { losses: [loss] }) };
}

function byTurns(whole: Finding, told: ToldSpeakers | undefined): Finding {
  const labelled = numbered(withLabels(whole.segments ?? [], told), told?.names);
  if (!labelled.segments.some(({ speaker }) => speaker)) return whole;
  return { ...whole, ...labelled, passages: passagesOf("transcript", joinSpeech(labelled.segments, whole.language)) };
}

function untold({ reason, message }: Verdict, hasChannels: boolean): Loss {
  const lack = hasChannels ? "People who share a channel count as one speaker" : "It is not known who says what";
  const why = reason === "noModel" ? "the model that tells voices apart is missing" : whyUnread(reason);
  return { code: "unknownSpeakers", message: `${lack}: ${why}.`, advice: `(${reason}) ${message}` };
}
