import type { Attempt } from "../attempt.ts";
import type { Gap } from "../events/message-events.ts";
import type { Ocr, Page, Segment } from "../reading.ts";
import { cutText } from "../text.ts";
import type { Verdict } from "../verdict.ts";

/** What a job and all its children have found. It has either a text or a verdict. */
export interface Finding extends Remarks {
  verdict?: Verdict;
  text?: string;
  transcript?: string;
  language?: string;
  model?: string;
  cached?: boolean;
  durationSeconds?: number;
  segments?: Segment[];
  gaps?: Gap[];
  ocr?: Ocr;
  pageCount?: number;
  pages?: Page[];
  attempts: Attempt[];
}

interface Remarks {
  /** What is missing. Any of these makes the result partial. */
  warnings?: string[];
  /** What a user should know of a text that is whole. */
  notices?: string[];
}

/** The remarks of all, each once. */
export function remarksOf(...all: (Remarks | undefined)[]): Remarks {
  const gather = (name: keyof Remarks): string[] | undefined => {
    const texts = new Set(all.flatMap((remarks) => remarks?.[name] ?? []));
    return texts.size > 0 ? [...texts] : undefined;
  };
  return { warnings: gather("warnings"), notices: gather("notices") };
}

/** Cuts a text at `maxChars`, and says so. A description that is cut is only shorter, but a transcript has lost words. */
export function withinMaxChars(
  whole: string,
  maxChars: number | undefined,
  isDescription: boolean,
): Remarks & { text: string } {
  const text = cutText(whole, maxChars);
  const { length } = whole.trim();
  if (text.length === length) return { text };
  const cut = `was cut at ${maxChars} of its ${length} characters. Raise maxChars to get all of it.`;
  return isDescription ? { text, notices: [`The description ${cut}`] } : { text, warnings: [`The text ${cut}`] };
}

export function unreadWarning(what: string, { reason, message }: Verdict): string {
  return `${what} went unread (${reason}). ${message}`;
}

export function attemptsOfParts(whole: Finding, parts: Finding[]): Attempt[] {
  const ofParts = parts.flatMap((part, index) => part.attempts.map((attempt) => ({ ...attempt, part: index + 1 })));
  return [...whole.attempts, ...ofParts];
}
