import { randomUUID } from "node:crypto";
import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { isActive, MusicTask } from "@mediabus/core/events/music-task";
import { MusicGenerated, MusicProviderList, MusicStatus, SessionHint, TaskList } from "@mediabus/core/music/answers";
import {
  type ListTasksArguments,
  MusicCallContext,
  type MusicGenerateArguments,
  type ReportDeliveryArguments,
} from "@mediabus/core/music/arguments";
import type { Call, CallOptions } from "./api.ts";
import { callOptionNames } from "./option-names.ts";
import { asTheStackReads, warnOfUnknown } from "./unknown-options.ts";

/** @public */
export type MusicRequest = Omit<MusicGenerateArguments, "action" | "prompt"> & { prompt: string };
/** @public */
export type MusicContext = Partial<MusicCallContext>;

/** The agent's tool. Each answer has `text` for the agent and `details` for the program. */
export interface Music {
  /** With `context.sessionKey` this gives a queued task at once. Without, it waits, perhaps minutes, for the tracks. */
  generate(request: MusicRequest, context?: MusicContext, options?: CallOptions): Promise<ApiAnswer<MusicGenerated>>;
  /** Each tenant has its own sessions, so name the one that the task was started for. */
  status(sessionKey: string, context?: { tenant?: string }): Promise<ApiAnswer<MusicStatus>>;
  /** The providers, and what each can do. */
  list(): Promise<ApiAnswer<MusicProviderList>>;
  /** `text` is for the agent's prompt, and is empty while the session has no active task. */
  sessionHint(sessionKey: string, context?: { tenant?: string }): Promise<ApiAnswer<SessionHint>>;
}

export interface Tasks {
  /** Newest first. Pass a page's `cursor` back for the next. */
  list(filter?: Partial<ListTasksArguments>): Promise<TaskList>;
  get(taskId: string): Promise<MusicTask>;
  cancel(taskId: string): Promise<MusicTask>;
  /** Says whether the tracks reached the chat. If they did not, `Music Delivery Requested` follows. */
  reportDelivery(taskId: string, outcome: ReportDeliveryArguments["outcome"]): Promise<MusicTask>;
}

export function musicCalls(call: Call): Music {
  const operation = "music_generate";
  return {
    async generate(request, context, options) {
      // The stack itself refuses an unknown name in `request`.
      warnOfUnknown("music.generate()'s context", asTheStackReads(context), MusicCallContext.shape);
      warnOfUnknown("music.generate()", options, callOptionNames);
      const { requestId = randomUUID(), signal } = options ?? {};
      // The function answers when its own time is up, and the same `requestId` takes up the wait.
      for (;;) {
        const answer = await call(MusicGenerated, { requestId, signal, operation, arguments: request, context });
        if (answer.details.context.sessionKey || !isActive(answer.details)) return answer;
      }
    },
    status: (sessionKey, context) =>
      call(MusicStatus, {
        operation,
        arguments: { action: "status" },
        context: { sessionKey, tenant: context?.tenant },
      }),
    list: () => call(MusicProviderList, { operation, arguments: { action: "list" } }),
    sessionHint: (sessionKey, context) =>
      call(SessionHint, { operation: "session_hint", context: { sessionKey, tenant: context?.tenant } }),
  };
}

export function taskCalls(call: Call): Tasks {
  const about = async (operation: string, task: object): Promise<MusicTask> =>
    (await call(MusicTask, { operation, arguments: task })).details;
  return {
    list: async (filter) => (await call(TaskList, { operation: "list_tasks", arguments: filter })).details,
    get: (taskId) => about("get_task", { taskId }),
    cancel: (taskId) => about("cancel_task", { taskId }),
    reportDelivery: (taskId, outcome) => about("report_delivery", { taskId, outcome }),
  };
}
