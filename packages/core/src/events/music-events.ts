import * as z from "zod";
import { envelope } from "./envelope.ts";
import { MusicTask } from "./music-task.ts";

const completion = {
  ...envelope,
  ...MusicTask.omit({ delivery: true }).shape,
  endedAt: z.string(),
  wake: z.string().describe("The text to put into the agent's session."),
};
const error = MusicTask.shape.error.unwrap();

const MusicTaskSucceeded = z.object({ ...completion, state: z.literal("succeeded") });
/** @public */
export type MusicTaskSucceeded = z.infer<typeof MusicTaskSucceeded>;

const MusicTaskFailed = z.object({ ...completion, state: z.literal("failed"), error });
/** @public */
export type MusicTaskFailed = z.infer<typeof MusicTaskFailed>;

const MusicTaskCancelled = z.object({ ...completion, state: z.literal("cancelled") });
/** @public */
export type MusicTaskCancelled = z.infer<typeof MusicTaskCancelled>;

export const MusicDeliveryRequested = z.object({
  ...envelope,
  ...MusicTask.pick({ taskId: true, model: true, tracks: true, context: true, expiresAt: true }).shape,
  reason: z.string().describe("`private`, `failed` or `noReport`. An open set."),
  text: z.string().describe("A caption, ready to post with the tracks."),
});
export type MusicDeliveryRequested = z.infer<typeof MusicDeliveryRequested>;

export const musicEvents = {
  "Music Task Succeeded": MusicTaskSucceeded,
  "Music Task Failed": MusicTaskFailed,
  "Music Task Cancelled": MusicTaskCancelled,
  "Music Delivery Requested": MusicDeliveryRequested,
};
