import { isActive, type MusicTask, type Track } from "../events/music-task.ts";
import { shorten } from "../text.ts";
import type { MusicGenerated, MusicProviderList } from "./answers.ts";

// What agents read.

const doNotRepeat = "Do not call music_generate again for it: this session is woken when it ends.";

export function taskText(task: MusicTask): string {
  return [headline(task), ...task.tracks.map(trackLine), ...notes(task)].join("\n");
}

export function startedText(task: MusicTask): string {
  const lines = [`Started music task ${task.taskId} with ${task.model}. It may take a few minutes.`, doNotRepeat];
  return [...lines, ...notes(task)].join("\n");
}

export function duplicateText(task: MusicTask): string {
  return `Nothing new was started. ${hintText(task)}`;
}

/** About an active task, for an agent that nothing wakes. */
export function polledText(task: MusicGenerated): string {
  const next = "Call music_generate with action=status about every 30 s until it has ended.";
  return `${task.duplicate ? "Nothing new was started. " : ""}${taskText(task)}\n${next}`;
}

export function hintText({ taskId, state, prompt }: MusicTask): string {
  return `This session's music task ${taskId}, for ${quoted(prompt)}, is ${state}. ${doNotRepeat}`;
}

export function wakeText(task: MusicTask): string {
  const instruction =
    task.state === "succeeded"
      ? "Tell the user that the music is ready, and attach every track."
      : "Tell the user briefly that there is no music, and why. Start another task only if they ask.";
  const lines = [`[Music task ${task.state}]`, `Prompt: ${quoted(task.prompt)}`, taskText(task), instruction];
  if (task.context.visibleReplies === "messageTool") {
    lines.push("Use the message tool for that. In this chat a normal final reply is private, and nobody sees it.");
  }
  return lines.join("\n");
}

export function taskListText(tasks: MusicTask[]): string {
  const lines = tasks.map(({ taskId, state, model, prompt }) => `${taskId} ${state} ${model} ${quoted(prompt)}`);
  return lines.join("\n") || "There are no such tasks.";
}

export function providersText({ providers, candidates }: MusicProviderList): string {
  const lines = providers.flatMap(({ id, models, needs, capabilities: { generate, edit } }) => {
    const hints = [
      generate.supportsLyrics && "lyrics",
      generate.supportsInstrumental && "instrumental",
      generate.supportsDuration && "durationSeconds",
      generate.supportsFormat && `format=${generate.supportedFormats.join("|")}`,
    ];
    return [
      `${id}: ${needs ? `not set up. ${needs}` : "ready"}`,
      `  models: ${models.join(", ")}`,
      `  modes: generate${edit.enabled ? `, edit (${count(edit.maxInputImages, "image")} at most)` : ""}`,
      `  hints: ${hints.filter(Boolean).join(", ") || "none"}`,
    ];
  });
  return [...lines, `Order: ${candidates.join(", ") || "none, until a provider is set up"}`].join("\n");
}

function headline(task: MusicTask): string {
  const { taskId, state, model, tracks, error } = task;
  if (state === "succeeded") return `Generated ${count(tracks.length, "track")} with ${model}.`;
  if (isActive(task)) return `Music task ${taskId} is ${state}, with ${model}.`;
  return state === "failed" ? `Music task ${taskId} failed.\n${error?.message}` : `Music task ${taskId} was cancelled.`;
}

function trackLine({ uri, contentType, durationSeconds }: Track): string {
  return `- ${uri} (${contentType}${durationSeconds === undefined ? "" : `, ${Math.round(durationSeconds)} s`})`;
}

function notes({ state, attempts, warnings, normalization }: MusicTask): string[] {
  if (state === "failed" || state === "cancelled") return [];
  const setbacks = attempts.filter(({ outcome }) => outcome !== "ok");
  const changes = Object.entries(normalization).flatMap(([key, change]) =>
    change ? [`${key} was changed from ${change.requested} to ${change.applied}, the nearest supported.`] : [],
  );
  const passed = setbacks.map(({ model, outcome, reason, message }) => `${model} ${outcome} (${reason}): ${message}`);
  return [...passed, ...changes, ...warnings];
}

/** On one line and in quotes, so that a prompt cannot pass for our own words. */
function quoted(prompt: string): string {
  return JSON.stringify(shorten(prompt, 120));
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
