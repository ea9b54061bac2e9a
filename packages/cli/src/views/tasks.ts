import type { MusicTask, Track } from "@mediabus/core/events/music-task";
import type { TaskList } from "@mediabus/core/music/answers";
import { dim, fields, outcome, table, type View } from "../terminal/view.ts";
import { because } from "./attachment.ts";
import { nextPage } from "./messages.ts";
import { attemptRow } from "./result.ts";
import { formatBytes, formatSeconds, formatTime } from "./units.ts";

const promptChars = 40;

export function taskListView({ tasks, cursor }: TaskList, startCommand: string): View {
  if (tasks.length === 0 && !cursor) {
    return [`No such tasks. Start one with: ${startCommand}`];
  }
  const rows = tasks.map(({ taskId, createdAt, state, model, context, prompt }) => {
    const characters = [...prompt];
    const start = characters.length > promptChars ? `${characters.slice(0, promptChars).join("")}…` : prompt;
    return [taskId, formatTime(createdAt), outcome(state), model, context.sessionKey ?? "-", start];
  });
  return [
    ...table([["TASK", "CREATED", "STATE", "MODEL", "SESSION", "PROMPT"].map(dim), ...rows]),
    ...nextPage(cursor),
  ];
}

export function taskView(task: MusicTask): View {
  const details = [
    ...task.attempts.map((attempt) => attemptRow(attempt)),
    ...task.warnings.map((warning) => [outcome("warning"), warning]),
    ...task.tracks.map((track) => [dim("track"), trackLine(track)]),
  ];
  return [
    ...fields({
      Task: task.taskId,
      State: outcome(task.state),
      Error: because(task.error),
      Prompt: task.prompt,
      Model: task.model,
      Tenant: task.context.tenant,
      Session: task.context.sessionKey,
      Created: formatTime(task.createdAt),
      Ended: task.endedAt && formatTime(task.endedAt),
      Delivery: task.delivery,
    }),
    ...(details.length > 0 ? ["", ...table(details, "  ")] : []),
  ];
}

export function trackLine({ uri, bytes, durationSeconds }: Track): string {
  return `${uri} (${formatBytes(bytes)}${durationSeconds ? `, ${formatSeconds(durationSeconds)}` : ""})`;
}
