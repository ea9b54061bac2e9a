import * as z from "zod";
import { Attempt, Outcome } from "../attempt.ts";
import { type Unchecked, withEarlier } from "../earlier.ts";
import { Kind, withKind } from "../kind.ts";
import { ReportedLoss, unspecifiedLoss } from "../loss.ts";
import { Code, Ocr, Page, Segment } from "../reading.ts";
import { Context, envelope } from "./envelope.ts";

/** The object whose arrival made the message. */
export const Input = z.object({ uri: z.string(), key: z.string(), versionId: z.string().optional() });
export type Input = z.infer<typeof Input>;

export const Gap = z.object({ start: z.number(), end: z.number(), reason: z.string() });
export type Gap = z.infer<typeof Gap>;

export const FileResult = z.object({
  filename: z.string().describe("With its folders, and after the name of any file that it lies in. It is no path."),
  kind: Kind.optional(),
  outcome: Outcome,
  partial: z.boolean().optional().describe("It is ok, and some of the attachment's `losses` are its own."),
  reason: z.string().optional().describe("Why the outcome is not ok. An open set."),
  offset: z.number().optional().describe("Where its heading starts in `text`, in UTF-16 code units."),
});
export type FileResult = z.infer<typeof FileResult>;

export const AttachmentResult = z.object({
  index: z.number(),
  uri: z.string(),
  filename: z.string().optional().describe("As the sender gave it, on one line."),
  contentType: z.string().optional(),
  bytes: z.number().optional(),
  kind: Kind.optional(),
  outcome: Outcome,
  partial: z.boolean().optional().describe("It is ok, and has `losses`."),
  losses: z.array(ReportedLoss).optional().describe("What its text lacks, or has only guessed."),
  reason: z.string().optional().describe("Why the outcome is not ok. An open set."),
  message: z.string().optional().describe("The reason, in words."),
  text: z.string().optional(),
  transcript: z.string().optional().describe("What is said in a video."),
  language: z.string().optional(),
  model: z.string().optional(),
  cached: z.boolean().optional(),
  durationSeconds: z.number().optional(),
  segments: z.array(Segment).optional(),
  speakerNames: z
    .record(z.string(), z.string())
    .optional()
    .describe("By number, the speakers whom the sender had samples of."),
  gaps: z.array(Gap).optional().describe("Stretches of a long recording that no entry could read."),
  ocr: Ocr.optional().describe("The text in a picture, or on a video's screens."),
  codes: z.array(Code).optional().describe("The QR codes and barcodes that it shows."),
  pageCount: z.number().optional(),
  pages: z.array(Page).optional(),
  files: z.array(FileResult).optional().describe("The files inside an archive, a mail or a PDF."),
  subtitles: z.object({ srt: z.string(), vtt: z.string() }).optional(),
  warnings: z.array(z.string()).optional().describe("Each loss with its advice, and anything else to know."),
  attempts: z.array(Attempt),
});
export type AttachmentResult = z.infer<typeof AttachmentResult>;

/** Earlier releases said what a partial result lacks only among its `warnings`. */
function withLosses(stored: Unchecked): Unchecked {
  return stored.partial ? { losses: [unspecifiedLoss], ...stored } : stored;
}

const aboutMessage = { ...envelope, messageId: z.string(), run: z.number(), input: Input };

export const MediaUnderstood = z.object({
  ...aboutMessage,
  context: Context,
  body: z.string(),
  commandBody: z.string().optional(),
  transcript: z.string().optional(),
  statusLine: z.string(),
  attachments: z.array(withEarlier(AttachmentResult, (stored) => withLosses(withKind(stored)))),
  resultUri: z.string().describe("Holds the whole detail, also when this one is truncated."),
  expiresAt: z.string(),
  truncated: z.boolean(),
});
export type MediaUnderstood = z.infer<typeof MediaUnderstood>;

export const TranscriptEchoRequested = z.object({
  ...aboutMessage,
  context: Context,
  text: z.string().describe("The transcript in `echoFormat`, ready to post."),
  resultUri: z.string().describe("The detail of the run's `Media Understood`, which has the whole transcript."),
  truncated: z.boolean(),
});
export type TranscriptEchoRequested = z.infer<typeof TranscriptEchoRequested>;

export const InputRejected = z.object({
  ...aboutMessage,
  context: Context.optional().describe("As much of it as could be read."),
  reason: z.string(),
  message: z.string(),
});
export type InputRejected = z.infer<typeof InputRejected>;

export const messageEvents = {
  "Media Understood": MediaUnderstood,
  "Transcript Echo Requested": TranscriptEchoRequested,
  "Input Rejected": InputRejected,
};
