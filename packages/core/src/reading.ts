import * as z from "zod";
import { Usage } from "./attempt.ts";

/** Some text, and when it is said, in seconds. */
export const TimedText = z.object({ start: z.number(), end: z.number(), text: z.string() });
export type TimedText = z.infer<typeof TimedText>;

export const Segment = TimedText.extend({
  language: z.string().optional().describe("ISO 639-1."),
  confidence: z.number().optional().describe("From 0 to 1."),
  speaker: z.string().optional().describe('"1", "2" and so on, in order of first speech.'),
  words: z.array(TimedText).optional(),
});
export type Segment = z.infer<typeof Segment>;

/** What an entry made of a file. The text is never blank. */
export const Reading = z.object({
  text: z.string(),
  /** ISO 639-1, where the entry reports it. */
  language: z.string().optional(),
  /** The entry was unsure, so the language must not be imposed on the rest of a recording. */
  isLanguageGuess: z.boolean().optional(),
  segments: z.array(Segment).optional(),
  usage: Usage.optional(),
  /** From an engine with several models: the one that wrote most of the text. */
  model: z.string().optional(),
  /** What the text lacks. Any of these makes the result partial. */
  warnings: z.array(z.string()).optional(),
  /** What a user should know of a text that is whole. */
  notices: z.array(z.string()).optional(),
});
export type Reading = z.infer<typeof Reading>;
