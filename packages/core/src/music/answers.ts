import * as z from "zod";
import { MusicTask } from "../events/music-task.ts";
import { MusicCapabilities } from "../music-capabilities.ts";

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
      capabilities: MusicCapabilities.describe("Those of the default model."),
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

export const AskedFor = z.object({
  model: z.string().optional(),
  lyrics: z.string().optional(),
  instrumental: z.boolean().optional(),
  durationSeconds: z.number().optional(),
});

/** The `details` of `get_task`. */
export const TaskDetail = MusicTask.extend({
  request: AskedFor.optional().describe(
    "Of a task that made no track: what it takes, beside the prompt, to ask again.",
  ),
});
