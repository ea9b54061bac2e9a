import { randomUUID } from "node:crypto";
import type { ApiAnswer } from "../api/envelope.ts";
import { isActive } from "../events/music-task.ts";
import { Failure } from "../failure.ts";
import { stableId } from "../ids.ts";
import { admit, readSession, sessionOf } from "./admit.ts";
import type { MusicGenerated, MusicProviderList, MusicStatus } from "./answers.ts";
import type { Caller, MusicGenerateArguments } from "./arguments.ts";
import { type MusicCall, withAllImages } from "./call.ts";
import { listProviders, type MusicSetup } from "./candidates.ts";
import { newTask } from "./new-task.ts";
import type { TaskStore } from "./ports.ts";
import { type ImageSource, pinImages } from "./reference-images.ts";
import { callIdOf, imagesIdOf, isSameCall } from "./same-call.ts";
import { type TaskRow, viewOf } from "./task-row.ts";
import { duplicateText, providersText, startedText, taskText } from "./texts.ts";

const maxMetadataBytes = 16 * 1024;
const maxMetadataDepth = 20;

export interface ToolServices extends MusicSetup {
  tasks: TaskStore;
  images: ImageSource;
  now(): number;
  /** For a call with no session. Gives the task once it has ended, or as it is when no more time is left. */
  waitForEnd(task: TaskRow): Promise<TaskRow>;
}

/** The `music_generate` tool. Throws a `Failure` for bad input, which makes no task. */
export async function musicGenerate(
  input: MusicGenerateArguments,
  caller: Caller,
  services: ToolServices,
): Promise<ApiAnswer<MusicGenerated | MusicStatus | MusicProviderList>> {
  if (input.action === "generate") return generate(withAllImages(input), caller, services);
  if (input.action === "status") return status(sessionOf(caller), services);
  const details = listProviders(services);
  return { text: providersText(details), details };
}

async function generate(
  { action, prompt, images, ...hints }: MusicCall,
  { requestId = randomUUID(), isRepeatExact, beforeNewWork, ...context }: Caller,
  services: ToolServices,
): Promise<ApiAnswer<MusicGenerated>> {
  if (!prompt) throw new Failure("badRequest", "A prompt is required. Describe the music to make.");
  checkMetadata(context.metadata);
  const asked = { ...hints, prompt, images };
  const admitAs = (id: string): Promise<TaskRow> =>
    admit(id, sessionOf(context), services, async () => {
      beforeNewWork?.();
      const pinned = { ...asked, images: await pinImages(images, services.images), imagesId: imagesIdOf(asked) };
      return newTask(id, pinned, context, services);
    });
  const space = context.tenant ? ["music", context.tenant] : "music";
  let taskId = stableId(space, context.sessionKey, requestId);
  let admitted = await admitAs(taskId);
  // Callers with no session share one space of ids, so there the arguments tell a repeat from another's call.
  if (!context.sessionKey && !isRepeatExact && !isSameCall(admitted.request, asked)) {
    taskId = stableId(taskId, callIdOf(asked));
    admitted = await admitAs(taskId);
  }
  // An erased task's blank row must stay, for a step in flight to find. So the same request is a new task, with a new id.
  while (admitted.erasedAt) {
    taskId = stableId(taskId, "erased");
    admitted = await admitAs(taskId);
  }
  // Images that are uploaded again have new names, so only their number counts.
  if (isRepeatExact && admitted.taskId === taskId && !isSameCall({ ...admitted.request, imagesId: undefined }, asked)) {
    throw new Failure("conflict", "This idempotency key was used for another request. Use a new key.");
  }
  const task = viewOf(context.sessionKey ? admitted : await services.waitForEnd(admitted));
  if (task.taskId !== taskId) return { text: duplicateText(task), details: { ...task, duplicate: true } };
  return { text: context.sessionKey && isActive(task) ? startedText(task) : taskText(task), details: task };
}

async function status(sessionKey: string | undefined, { tasks }: ToolServices): Promise<ApiAnswer<MusicStatus>> {
  const { latest } = await readSession(sessionKey, tasks);
  if (!latest) {
    const text = sessionKey ? "This session has no music task." : "There is no session, so there is no task to show.";
    return { text, details: { active: false } };
  }
  const task = viewOf(latest);
  return { text: taskText(task), details: { active: isActive(task), ...task } };
}

function checkMetadata(metadata: object = {}): void {
  if (isDeeperThan(maxMetadataDepth, metadata)) {
    throw new Failure("tooLarge", `context.metadata is nested over ${maxMetadataDepth} deep. Flatten it.`);
  }
  if (Buffer.byteLength(JSON.stringify(metadata)) > maxMetadataBytes) {
    throw new Failure("tooLarge", "context.metadata is over 16 KB. Keep the data elsewhere and pass its id.");
  }
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(depth - 1, member));
}
