import type { TaskState } from "@mediabus/core/events/music-task";
import type { Status, Tone } from "../parts/badge.tsx";

const tones: Record<TaskState, Tone> = {
  queued: "busy",
  running: "busy",
  succeeded: "ok",
  failed: "failed",
  cancelled: "skipped",
};

export function taskStatusOf({ state }: { state: TaskState }): Status {
  return { tone: tones[state], label: state };
}
