import * as z from "zod";
import { Attempt } from "../attempt.ts";
import { Context } from "./envelope.ts";
import { taskStates } from "./task-states.ts";

export const TaskState = z.enum(taskStates);
export type TaskState = z.infer<typeof TaskState>;

export function isActive({ state }: { state: TaskState }): boolean {
  return state === "queued" || state === "running";
}

export const Track = z.object({
  uri: z.string(),
  filename: z.string(),
  contentType: z.string(),
  bytes: z.number(),
  durationSeconds: z.number().optional().describe("Measured from the file."),
});
export type Track = z.infer<typeof Track>;

export const TaskContext = Context.extend({
  visibleReplies: z.string().optional(),
  deliveryTimeoutSeconds: z.number().optional(),
});

const Change = z.object({ requested: z.number(), applied: z.number() });

/** What became of a call's hints with one model. */
export const Settings = z.object({
  applied: z
    .object({
      mode: z.enum(["generate", "edit"]).optional(),
      images: z.number().optional(),
      lyrics: z.boolean().optional().describe("The call's lyrics were sent."),
      instrumental: z.boolean().optional(),
      durationSeconds: z.number().optional(),
      format: z.string().optional(),
      timeoutMs: z.number().optional(),
    })
    .describe("What `model` was asked for."),
  warnings: z.array(z.string()),
  ignoredOverrides: z
    .array(z.object({ key: z.string(), value: z.union([z.string(), z.number(), z.boolean()]) }))
    .describe("Hints that `model` cannot honour."),
  normalization: z
    .object({ durationSeconds: Change.optional(), timeoutMs: Change.optional() })
    .describe("Values moved to the nearest that `model` supports."),
});
export type Settings = z.infer<typeof Settings>;

/** The fields that a task, an inline result and a completion event share. */
export const MusicTask = z.object({
  taskId: z.string(),
  state: TaskState,
  prompt: z.string(),
  model: z.string().describe("The model that made the tracks, is at work, comes first or was tried last."),
  tracks: z.array(Track),
  lyrics: z.string().optional().describe("The words or the song's outline, where the model gives them."),
  attempts: z.array(Attempt),
  error: z.object({ reason: z.string(), message: z.string() }).optional(),
  ...Settings.shape,
  context: TaskContext,
  delivery: z
    .enum(["pending", "requested", "delivered"])
    .optional()
    .describe("Whether the tracks have reached the chat. It never changes `state`."),
  createdAt: z.string(),
  endedAt: z.string().optional(),
  expiresAt: z.string().describe("The task and its tracks are kept until then."),
});
export type MusicTask = z.infer<typeof MusicTask>;
