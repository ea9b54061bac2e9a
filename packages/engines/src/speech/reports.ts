import { isoLanguage } from "@mediabus/core/language";
import { TimedText } from "@mediabus/core/reading";
import * as z from "zod";

/** What one model made of some speech in one language. */
const Passage = z.object({
  model: z.enum(["parakeet", "whisper"]),
  language: z.string().transform(isoLanguage),
  isLanguageGuess: z.boolean(),
  pieces: z.array(TimedText.extend({ confidence: z.number() })),
});
export type Passage = z.infer<typeof Passage>;

const Span = TimedText.omit({ text: true });

/** The passages are those since the last account. All else is of the whole recording. */
const Account = z.object({
  passages: z.array(Passage),
  /** Sound that no model has come to yet. */
  unread: z.array(Span),
  /** Speech that no model found words for. */
  unclear: z.array(Span),
  lackedLarger: z.boolean(),
  isLast: z.boolean(),
});
export type Account = z.infer<typeof Account>;

/** A line from the engine's program. `native/progress.h` and `native/account.h` write them. */
export const Report = z.union([
  z.object({ state: z.enum(["loading", "loaded", "working"]) }),
  Account,
  z.object({ error: z.string() }),
]);
