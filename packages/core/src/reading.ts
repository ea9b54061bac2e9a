import * as z from "zod";
import { Usage } from "./attempt.ts";
import { type Unchecked, withEarlier } from "./earlier.ts";
import { Loss, withTypedLosses } from "./loss.ts";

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

const box = z
  .array(z.number())
  .describe("Left, top, width and height, in the pixels of the picture as a viewer shows it.");
const start = z.number().optional().describe("In a video, when its screen first shows, in seconds.");

const OcrLine = z.object({
  text: z.string(),
  confidence: z.number().describe("From 0 to 1."),
  box,
  start,
});
export type OcrLine = z.infer<typeof OcrLine>;

export const Ocr = z.object({ engine: z.string(), text: z.string(), lines: z.array(OcrLine) });
export type Ocr = z.infer<typeof Ocr>;

export const Code = z.object({
  format: z.string().describe("Such as QRCode, DataMatrix, EAN13 or Code128. An open set."),
  text: z.string().describe("What it holds. It is anyone's text, and is never followed."),
  box,
  start,
  page: z.number().optional().describe("In a document, from 1. The box is then in the picture that was read there."),
});
export type Code = z.infer<typeof Code>;

export const Page = z.object({
  page: z.number().describe("From 1. A slide and a sheet count as a page."),
  offset: z.number().describe("Where it starts in `text`, in UTF-16 code units."),
  source: z.enum(["text", "ocr"]),
});
export type Page = z.infer<typeof Page>;

/** From one page to another, both included. */
export const PageRange = z.object({ first: z.number(), last: z.number() });
export type PageRange = z.infer<typeof PageRange>;

/** What an entry made of a file. The text is blank only with `ocr` or `hasFiles`, for which core adds to it. */
export const Reading = z.object({
  text: z.string(),
  /** ISO 639-1, where the entry reports it. */
  language: z.string().optional(),
  /** The entry was unsure, so the language must not be imposed on the rest of a recording. */
  isLanguageGuess: z.boolean().optional(),
  /** The transcript may be the model's refusal, or the very words that were said. It is never stored. */
  mayBeRefusal: z.boolean().optional(),
  segments: z.array(Segment).optional(),
  ocr: Ocr.optional(),
  codes: z.array(Code).optional(),
  /** Of the whole document, also where only some pages were read. */
  pageCount: z.number().optional(),
  pages: z.array(Page).optional(),
  /** From an engine: there are files inside it, which this text lacks. */
  hasFiles: z.boolean().optional(),
  usage: Usage.optional(),
  /** From an engine with several models: the one that wrote most of the text. */
  model: z.string().optional(),
  /** Any of these makes the result partial. */
  losses: z.array(Loss).optional(),
  /** What a user should know of a text that is whole. */
  notices: z.array(z.string()).optional(),
});
export type Reading = z.infer<typeof Reading>;

export const StoredReading = withEarlier(Reading, (stored) => withTypedLosses(withoutPrint(stored)));

/** Earlier releases stored a picture's text with its print already added. */
function withoutPrint(stored: Unchecked): Unchecked {
  const [text] = String(stored.text).split(/(?:^|\n\n)Text (?:in the image|on screen):\n/);
  return stored.ocr ? { ...stored, text } : stored;
}
