import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { isActive, type MusicTask } from "@mediabus/core/events/music-task";
import {
  MusicGenerated,
  type MusicProviderList,
  type MusicStatus,
  type SessionHint,
  type TaskList,
} from "@mediabus/core/music/answers";
import type { MusicCallContext, MusicGenerateArguments } from "@mediabus/core/music/arguments";
import type { InputOf } from "@mediabus/core/operations/table";
import * as z from "zod";
import { type Operate, operatorOf } from "./operate.ts";
import { refuseUnknown } from "./option-names.ts";
import type { CallOptions, Transport } from "./transport.ts";
import { waitForTask } from "./wait.ts";

/** @public */
export type MusicRequest = Omit<MusicGenerateArguments, "action" | "prompt"> & { prompt: string };
/** @public */
export type MusicContext = Partial<MusicCallContext>;

interface MusicOptions extends CallOptions {
  /** Over a URL, called with a task that has no session as soon as it has started, for a caller who may cancel it. */
  onStart?: (task: MusicTask) => void;
}

/** The agent's tool. Each answer has `text` for the agent and `details` for the program. */
export interface Music {
  /** With `context.sessionKey` this gives a queued task at once. Without, it waits, perhaps minutes, for the tracks. */
  generate(request: MusicRequest, context?: MusicContext, options?: MusicOptions): Promise<ApiAnswer<MusicGenerated>>;
  /** Each tenant has its own sessions, so name the one that the task was started for. */
  status(sessionKey: string, context?: { tenant?: string }): Promise<ApiAnswer<MusicStatus>>;
  /** The providers, and what each can do. */
  list(): Promise<ApiAnswer<MusicProviderList>>;
  /** `text` is for the agent's prompt, and is empty while the session has no active task. */
  sessionHint(sessionKey: string, context?: { tenant?: string }): Promise<ApiAnswer<SessionHint>>;
}

export interface Tasks {
  /** Newest first. Pass a page's `cursor` back for the next. */
  list(filter?: InputOf<"list_tasks">): Promise<TaskList>;
  get(taskId: string): Promise<MusicTask>;
  cancel(taskId: string): Promise<MusicTask>;
  /** Says whether the tracks reached the chat. If they did not, `Music Delivery Requested` follows. */
  reportDelivery(taskId: string, outcome: InputOf<"report_delivery">["outcome"]): Promise<MusicTask>;
}

/** Nothing wakes a caller with no session, so its `music_generate` lasts as long as its task, however soon it is answered. */
export function waitingForTracks(transport: Transport, onStart?: MusicOptions["onStart"]): Operate {
  return operatorOf(async (call) => {
    const answer = await transport.calls.run(call);
    const task = call.operation === "music_generate" && TaskAnswer.safeParse(answer).data?.details;
    if (!task || task.context.sessionKey || !isActive(task)) return answer;
    onStart?.(task);
    return waitForTask(transport, task.taskId, call.signal);
  });
}

const TaskAnswer = z.object({ details: MusicGenerated });

export function musicCalls(transport: Transport): Music {
  const operate = waitingForTracks(transport);
  // The table gives the tool one output for its three actions.
  const toolAnswer = <Details>(answer: Promise<ApiAnswer>) => answer as Promise<ApiAnswer<Details>>;
  return {
    async generate(request, context, options) {
      refuseUnknown("music.generate()", options, { requestId: 1, signal: 1, onStart: 1 });
      const { onStart, ...rest } = options ?? {};
      return toolAnswer(waitingForTracks(transport, onStart)("music_generate", request, { ...rest, context }));
    },
    status: (sessionKey, context) =>
      toolAnswer(operate("music_generate", { action: "status" }, { context: { ...context, sessionKey } })),
    list: () => toolAnswer(operate("music_generate", { action: "list" })),
    sessionHint: (sessionKey, context) => operate("session_hint", {}, { context: { ...context, sessionKey } }),
  };
}

export function taskCalls(operate: Operate): Tasks {
  return {
    list: async (filter) => (await operate("list_tasks", filter)).details,
    get: async (taskId) => (await operate("get_task", { taskId })).details,
    cancel: async (taskId) => (await operate("cancel_task", { taskId })).details,
    reportDelivery: async (taskId, outcome) => (await operate("report_delivery", { taskId, outcome })).details,
  };
}
