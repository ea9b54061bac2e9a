import * as z from "zod";
import type { Unchecked } from "./earlier.ts";

/** The kinds of loss. Readers must expect more: the published schemas leave the set open. */
const lossCodes = [
  /** The file ends early, or some of it does not decode. */
  "damaged",
  /** A text that goes on past a limit. */
  "cut",
  "unreadSound",
  "unreadFrames",
  "unreadPages",
  "unreadPicture",
  /** Print that was seen and not made out, or characters that a font does not name. */
  "unreadText",
  /** Something in a document that we cannot read, such as an embedded object. */
  "unreadContent",
  /** A file inside an archive, a mail or a PDF. */
  "unreadFile",
  /** Speech or print that is given, and that the engine itself doubts. */
  "doubtful",
  "guessedEncoding",
  /** Speakers were asked for, and could not be told apart. */
  "unknownSpeakers",
  /** From a record that a release stored as a sentence alone. */
  "unspecified",
] as const;

/** Something of the original that a text lacks, or has only guessed. Its figures are true of the original. */
export const ReportedLoss = z.object({
  code: z.string().describe("An open set."),
  message: z.string().describe("Whole sentences for a model, which say what is missing and name no setting."),
  pages: z.array(z.number()).optional().describe("From 1."),
  start: z.number().optional().describe("In seconds, on a player's clock."),
  end: z.number().optional(),
});

/**
 * `advice` is for whoever runs us, so it may name settings and quote a vendor. Only `warnings` shows it. A message
 * gains its times only in the result, since a part of a recording does not know where it lies.
 */
export const Loss = ReportedLoss.extend({ code: z.enum(lossCodes), advice: z.string().optional() });
export type Loss = z.infer<typeof Loss>;

/** From a model that is sent a video whole, and looks only at the pictures. */
export const unheardLoss: Loss = { code: "unreadSound", message: "The video's sound was not heard." };

export const unspecifiedLoss: Loss = { code: "unspecified", message: "Some of it was not read." };

/** Earlier releases stored a job's or a reading's losses as sentences, under `warnings`. */
export function withTypedLosses({ warnings, ...stored }: Unchecked): Unchecked {
  if (!Array.isArray(warnings) || warnings.length === 0) return stored;
  return { ...stored, losses: warnings.map((advice) => ({ ...unspecifiedLoss, advice })) };
}

export function warningOf({ message, advice }: Loss): string {
  return advice ? `${message} ${advice}` : message;
}

const maxNamedRuns = 12;

/** "page 3", or "pages 1 to 3, 7". */
export function pagesInWords(pages: readonly number[]): string {
  const sorted = [...new Set(pages)].sort((a, b) => a - b);
  const runs = [...Map.groupBy(sorted, (page, index) => page - index).values()];
  const named = runs.map((run) => (run.length > 1 ? `${run[0]} to ${run.at(-1)}` : `${run[0]}`));
  const list = named.slice(0, maxNamedRuns).join(", ") + (named.length > maxNamedRuns ? " and more" : "");
  return `${sorted.length > 1 ? "pages" : "page"} ${list}`;
}

/** As a player shows it: `0:07`, `12:05`, `1:02:05`. */
export function timeInWords(seconds: number): string {
  return new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^0(0:0?)?/, "");
}
