import type { DatabaseSync } from "node:sqlite";
import { JobRow } from "@mediabus/core/message/job-row";
import { MessageRow } from "@mediabus/core/message/message-row";
import type { JobKey, JobTable } from "@mediabus/core/message/services";
import type { TaskStore } from "@mediabus/core/music/ports";
import { SessionRow, TaskRow } from "@mediabus/core/music/task-row";
import { Memo, type Memos } from "@mediabus/core/storage/memos";
import * as z from "zod";
import { inTransaction } from "./database.ts";
import { Rows } from "./rows.ts";

/** How often the process has stopped while it was at a job. */
const Interruptions = z.object({ formatVersion: z.literal(1), id: z.string(), count: z.number(), ttl: z.number() });

export interface Tables {
  messages: Rows<MessageRow>;
  jobs: Rows<JobRow>;
  interruptions: Rows<z.infer<typeof Interruptions>>;
  memos: Rows<Memo>;
  tasks: Rows<TaskRow>;
  sessions: Rows<SessionRow>;
}

export const idOfJob = ({ messageId, jobId }: JobKey): string => `${messageId}/${jobId}`;

export function openTables(database: DatabaseSync): Tables {
  const table = <Row>(name: string, schema: z.ZodType<Row>, idOf: (row: Row) => string, ...indexed: string[]) =>
    new Rows(database, { name, schema, idOf, indexed: [...indexed, "ttl"] });
  const listed = ["state", "dueAt", "sessionKey"];
  return {
    messages: table("messages", MessageRow, ({ messageId }) => messageId, ...listed, "tenantShard"),
    jobs: table<JobRow>("jobs", JobRow, idOfJob),
    interruptions: table("interruptions", Interruptions, ({ id }) => id),
    memos: table("memos", Memo, ({ memoKey }) => memoKey),
    tasks: table("tasks", TaskRow, ({ taskId }) => taskId, ...listed, "tenant"),
    sessions: table("sessions", SessionRow, ({ taskId }) => taskId),
  };
}

export function jobTableOf({ jobs }: Tables): JobTable {
  return {
    ...jobs.asTable(idOfJob),
    list: async (messageId, run) => jobs.startingWith(`${messageId}/${run ? `${run}-` : ""}`),
  };
}

export function memosOf({ memos }: Tables): Memos {
  const orNothing = <Value>(work: () => Value): Promise<Value | undefined> => Promise.try(work).catch(() => undefined);
  return { get: (memoKey) => orNothing(() => memos.get(memoKey)), put: (memo) => orNothing(() => memos.put(memo)) };
}

export function taskStoreOf({ tasks, sessions }: Tables, database: DatabaseSync): TaskStore {
  return {
    ...tasks.asTable<TaskRow, string>(String),
    getSession: async (id) => sessions.get(id),
    async createInSession(task, previous, next) {
      if (tasks.get(task.taskId) || sessions.get(next.taskId)?.revision !== previous?.revision) return false;
      inTransaction(database, () => {
        sessions.put(next);
        tasks.put(task);
      });
      return true;
    },
  };
}
