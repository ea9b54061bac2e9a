import type { Attempt } from "../attempt.ts";
import type { FileResult, Gap } from "../events/message-events.ts";
import type { Loss } from "../loss.ts";
import type { Code, Ocr, Page, Segment } from "../reading.ts";
import type { Verdict } from "../verdict.ts";
import type { Passage } from "./passages.ts";

/** What a job and all its children have found. It has either passages or a verdict. */
export interface Finding extends Remarks {
  verdict?: Verdict;
  passages: Passage[];
  transcript?: string;
  language?: string;
  model?: string;
  cached?: boolean;
  durationSeconds?: number;
  segments?: Segment[];
  speakerNames?: Record<string, string>;
  gaps?: Gap[];
  ocr?: Ocr;
  codes?: Code[];
  pageCount?: number;
  pages?: Page[];
  files?: FileResult[];
  attempts: Attempt[];
}

interface Remarks {
  losses?: Loss[];
  /** What a user should know of a text that is whole. */
  notices?: string[];
}

/** The remarks of all, each once. */
export function remarksOf(...all: (Remarks | undefined)[]): Required<Remarks> {
  const losses = all.flatMap((remarks) => remarks?.losses ?? []);
  return {
    losses: [...new Map(losses.map((loss) => [JSON.stringify(loss), loss])).values()],
    notices: [...new Set(all.flatMap((remarks) => remarks?.notices ?? []))],
  };
}

export function isRead<Found extends Finding>(finding: Found | undefined): finding is Found {
  return Boolean(finding?.passages.length);
}

export function attemptsOfParts(whole: Finding, parts: Finding[]): Attempt[] {
  const ofParts = parts.flatMap((part, index) => part.attempts.map((attempt) => ({ ...attempt, part: index + 1 })));
  return [...whole.attempts, ...ofParts];
}
