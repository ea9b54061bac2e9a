import * as z from "zod";

export const Outcome = z.enum(["ok", "skipped", "failed"]);
export type Outcome = z.infer<typeof Outcome>;

/** What the vendor says it billed for. */
export const Usage = z.object({
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  audioSeconds: z.number().optional(),
});
export type Usage = z.infer<typeof Usage>;

/** One entry of a chain, tried or passed over. */
export const Attempt = z.object({
  model: z.string(),
  outcome: Outcome,
  reason: z.string().optional(),
  message: z.string().optional(),
  durationMs: z.number(),
  usage: Usage.optional(),
  costUsd: z.number().optional().describe("By the entry's `price`, for a call that the model answered."),
  cached: z.boolean().optional().describe("Answered from a stored result, with no call."),
  route: z.enum(["frames", "sound"]).optional().describe("The half of a video that this attempt read."),
  part: z.number().optional().describe("The part of a long recording that this attempt read, from 1."),
  file: z.number().optional().describe("The index in `files` of the one that this attempt read."),
});
export type Attempt = z.infer<typeof Attempt>;
