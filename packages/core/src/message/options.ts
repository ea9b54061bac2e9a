import * as z from "zod";
import { language, languages, speakerCount } from "../config/file-speech.ts";
import type { Config } from "../config.ts";
import { type Kind, kinds } from "../kind.ts";
import { cutText } from "../text.ts";

export const maxPromptChars = 4000;
/** As in Office. */
const maxPasswordChars = 255;

const prompt = z.string().max(maxPromptChars);
const maxChars = z.int().min(1).max(1_000_000);
const pages = z
  .strictObject({ first: z.int().min(1), last: z.int().min(1) })
  .refine(({ first, last }) => first <= last, "must not end before it starts")
  .describe("Only these pages, slides or sheets, from 1.");
const section = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

/** What one message may set for itself. Its sender may be anyone, so nothing here names a model, a place or a program. */
export const MessageOptions = section({
  audio: section({
    language,
    languages,
    prompt,
    words: z.boolean(),
    speakers: z.boolean(),
    speakerCount,
    subtitles: z.enum(["long", "always", "never"]),
  }),
  image: section({ prompt, maxChars, ocr: z.enum(["fallback", "always", "never"]) }),
  video: section({ prompt, maxChars, language }),
  document: section({ prompt, maxChars, maxPages: z.int().min(1), pages, password: z.string().max(maxPasswordChars) }),
});
export type MessageOptions = z.infer<typeof MessageOptions>;

/**
 * Marks a message whose sender waits for its first attachment's transcript alone. Any others are samples of voices, named
 * after their speakers. `model` moves an entry of the chain to its front.
 */
export const SpeechOnly = z
  .strictObject({ model: z.string().max(1024), times: z.enum(["segments", "words"]), translates: z.boolean() })
  .partial();
export type SpeechOnly = z.infer<typeof SpeechOnly>;

/** A sender who waits is better served by a quick refusal, and tries again by itself. */
const speechOnlyRetrySeconds = 5;
/** OpenAI takes 25 MB, which is more than our usual default, and its callers also send videos for their sound. */
const speechOnlyMaxBytes = 50 * 1024 * 1024;

interface Said {
  caption?: string;
  options?: MessageOptions;
  speechOnly?: SpeechOnly;
}

/** The config as it holds for one message: with its caption in the prompts, and its options over every entry's own. */
export function configFor(config: Config, said: Said): Config {
  const media = { ...config.media, ...Object.fromEntries(kinds.map((kind) => [kind, sectionFor(config, kind, said)])) };
  const maxPages = Math.min(media.document.maxPages, config.media.document.maxPages);
  const forSpeech = said.speechOnly && {
    retryForSeconds: Math.min(media.retryForSeconds, speechOnlyRetrySeconds),
    audio: {
      ...media.audio,
      times: said.speechOnly.times,
      translates: said.speechOnly.translates,
      preferredModel: said.speechOnly.model ?? media.audio.preferredModel,
      defaults: { ...media.audio.defaults, maxBytes: speechOnlyMaxBytes },
    },
  };
  return { ...config, media: { ...media, ...forSpeech, document: { ...media.document, maxPages } } };
}

function sectionFor(config: Config, kind: Kind, { caption = "", options }: Said): Config["media"][Kind] {
  const own = Object.fromEntries(Object.entries(options?.[kind] ?? {}).filter(([, value]) => value !== undefined));
  // One pass with a function, so that nothing in the caption is taken for a template or a pattern.
  const fill = <Settings extends { prompt?: string }>(settings: Settings): Settings => ({
    ...settings,
    prompt: settings.prompt?.replace(/\{\{\s*Body\s*\}\}/g, () => cutText(caption.trim(), maxPromptChars)),
    // Or a configured language would leave the message's list with nothing to do.
    ...("languages" in own && { language: undefined }),
    ...own,
  });
  const configured = config.media[kind];
  return { ...fill(configured), models: configured.models.map(fill) };
}
