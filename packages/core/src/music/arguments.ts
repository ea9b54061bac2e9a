import * as z from "zod";
import { filters } from "../api/filters.ts";
import { Context } from "../events/envelope.ts";
import { TaskState } from "../events/music-task.ts";
import { Tenant } from "../tenant.ts";

export const maxReferenceImages = 10;
export const maxTextChars = 5000;
export const maxTimeoutMs = 7_200_000;

const text = z.string().max(maxTextChars);
const image = z.string().max(8000);
const sessionKey = z.string().min(1).max(256);

/** Models write names in snake case too. */
export function camelCase(name: string): string {
  return name.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** The arguments of `music_generate`. */
export const MusicGenerateArguments = z.strictObject({
  action: z
    .enum(["generate", "status", "list"])
    .default("generate")
    .describe("`status` shows this session's task; `list` shows the providers and what each can do."),
  prompt: text.optional().describe("The music to make: genre, mood, instruments, tempo. Required to generate."),
  model: z.string().max(200).optional().describe("The provider/model to try first. The action `list` shows them."),
  lyrics: text.optional().describe("Words to sing, with tags such as [Verse] and [Chorus] on lines of their own."),
  instrumental: z.boolean().optional().describe("True for music with no vocals."),
  image: image.optional().describe("A reference image: a path or an http(s) URL."),
  images: z.array(image).optional().describe(`Several reference images, at most ${maxReferenceImages} in all.`),
  durationSeconds: z.number().positive().max(86_400).optional().describe("The length to aim for. A hint."),
  format: z.enum(["mp3", "wav"]).optional().describe("The format to ask for. A hint: tracks are never converted."),
  filename: z.string().max(255).optional().describe("A name for the track. Its extension follows the real format."),
  timeoutMs: z.int().positive().max(86_400_000).optional().describe("How long each provider may take."),
});
export type MusicGenerateArguments = z.infer<typeof MusicGenerateArguments>;

/** The `context` of a call. A task's events hand it back. */
export const MusicCallContext = z.strictObject({
  tenant: Tenant.optional().describe("The call reaches only what is this tenant's. Each has its own sessions."),
  sessionKey: sessionKey.optional().describe("With one, the call returns a task at once; without, it waits."),
  channel: z.string().max(256).optional(),
  chatType: z.string().max(256).optional(),
  metadata: Context.shape.metadata.default({}),
  visibleReplies: z
    .enum(["automatic", "messageTool"])
    .optional()
    .describe("`messageTool` where people see only what the agent sends with its message tool."),
  deliveryTimeoutSeconds: z
    .int()
    .min(1)
    .max(86_400)
    .optional()
    .describe("Send `Music Delivery Requested` if no delivery is reported this long after the track is ready."),
});
export type MusicCallContext = z.infer<typeof MusicCallContext>;

export interface Caller extends Partial<MusicCallContext> {
  /** Calls that share one are one request. */
  requestId?: string;
  /** Then another request under the same `requestId` is a `conflict`. */
  isRepeatExact?: true;
  /** Called only for work that is no repeat. It may refuse that. */
  beforeNewWork?(): void;
}

export const ListTasksArguments = z.strictObject({
  state: TaskState.optional().describe("Only tasks in this state."),
  ...filters,
});
export type ListTasksArguments = z.infer<typeof ListTasksArguments>;

export const DeliveryOutcome = z
  .enum(["delivered", "private", "failed"])
  .describe("`private`: the agent's reply reached nobody. `failed`: posting went wrong, so ask for it again.");
export type DeliveryOutcome = z.infer<typeof DeliveryOutcome>;
