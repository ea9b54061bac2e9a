import * as z from "zod";
import { Usage } from "./attempt.ts";

export const Segment = z.object({ start: z.number(), end: z.number(), text: z.string() });
export type Segment = z.infer<typeof Segment>;

/** What an entry made of a file. The text is never blank. */
export const Reading = z.object({
  text: z.string(),
  /** ISO 639-1, where the engine reports it. */
  language: z.string().optional(),
  /** The engine was unsure, so the language must not be imposed on the rest of a recording. */
  isLanguageGuess: z.boolean().optional(),
  segments: z.array(Segment).optional(),
  usage: Usage.optional(),
});
export type Reading = z.infer<typeof Reading>;
