import * as z from "zod";
import { MusicTask } from "./task.ts";

/** The `details` of `music_generate` with the action `generate`. */
export const MusicGenerated = MusicTask.extend({
  duplicate: z.literal(true).optional().describe("The session already had this task, so nothing new was started."),
});
export type MusicGenerated = z.infer<typeof MusicGenerated>;

/** The `details` of the action `status`: the fields of the session's latest task, if it has had one. */
export const MusicStatus = MusicTask.partial().extend({
  active: z.boolean().describe("The session has a task queued or running."),
});
export type MusicStatus = z.infer<typeof MusicStatus>;

export const ModeCapabilities = z.object({
  maxTracks: z.number(),
  supportsLyrics: z.boolean(),
  supportsInstrumental: z.boolean(),
  supportsDuration: z.boolean(),
  maxDurationSeconds: z.number().optional(),
  supportsFormat: z.boolean(),
  supportedFormats: z.array(z.string()),
  maxPromptChars: z.number().optional(),
  maxLyricsChars: z.number().optional(),
});
export type ModeCapabilities = z.infer<typeof ModeCapabilities>;

/** `generate` is for a prompt alone, and `edit` for one with reference images. */
export const MusicCapabilities = z.object({
  generate: ModeCapabilities,
  edit: z.discriminatedUnion("enabled", [
    z.object({ enabled: z.literal(false) }),
    ModeCapabilities.extend({
      enabled: z.literal(true),
      maxInputImages: z.number(),
      maxInputBytes: z.number().describe("Of all the images together."),
      imageTypes: z.array(z.string()),
    }),
  ]),
});
export type MusicCapabilities = z.infer<typeof MusicCapabilities>;

/** The `details` of the action `list`. */
export const MusicProviderList = z.object({
  providers: z.array(
    z.object({
      id: z.string(),
      defaultModel: z.string(),
      models: z.array(z.string()).describe("Those that we know of. Any other id may be named too."),
      configured: z.boolean(),
      needs: z.string().optional().describe("What to set before the provider can be used."),
      keyNames: z.array(z.string()),
      capabilities: MusicCapabilities,
    }),
  ),
  candidates: z.array(z.string()).describe("The models that a call would try, in order."),
});
export type MusicProviderList = z.infer<typeof MusicProviderList>;

/** The `details` of `list_tasks`, newest first. */
export const TaskList = z.object({ tasks: z.array(MusicTask), cursor: z.string().optional() });
export type TaskList = z.infer<typeof TaskList>;

/** The `details` of `session_hint`. Its `text` is the hint, and is empty while the session has no active task. */
export const SessionHint = z.object({
  active: z.boolean(),
  hint: z.string().optional(),
  taskId: z.string().optional(),
});
export type SessionHint = z.infer<typeof SessionHint>;
