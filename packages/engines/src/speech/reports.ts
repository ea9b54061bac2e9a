import { isoLanguage } from "@mediabus/core/language";
import { TimedText } from "@mediabus/core/reading";
import * as z from "zod";

const Model = z.enum(["parakeet", "whisper"]);

/** What one model made of some speech in one language. */
const Passage = z.object({
  model: Model,
  language: z.string().transform(isoLanguage),
  languageProbability: z.number(),
  isDoubtful: z.boolean(),
  /** The better model that would have read it, had it been there. */
  lacked: z.enum(["parakeet", "larger"]).optional(),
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
  isLast: z.boolean(),
});
export type Account = z.infer<typeof Account>;

/** A line from the engine's program. `native/progress.h` and `native/account.h` write them. */
export const Report = z.union([
  z.object({ state: z.enum(["loading", "loaded", "working"]), model: Model.optional() }),
  Account,
  z.object({ error: z.string() }),
]);
