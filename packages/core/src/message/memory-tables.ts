import { memoryTable } from "../storage/memory-table.ts";
import type { JobRow } from "./job-row.ts";
import type { MessageRow } from "./message-row.ts";
import type { JobKey, MessageServices } from "./services.ts";
import { memorySlots } from "./slot-rows.ts";

/** The tables of a message that is run in one process. */
export function memoryTables(): Pick<MessageServices, "messages" | "jobs" | "slots"> {
  const idOfJob = ({ messageId, jobId }: JobKey): string => `${messageId}/${jobId}`;
  const jobs = memoryTable<JobRow, JobKey>(idOfJob, idOfJob);
  return {
    messages: memoryTable<MessageRow, string>(String, (row) => row.messageId),
    slots: memorySlots(),
    jobs: {
      ...jobs,
      list: async (messageId, run) =>
        [...jobs.rows.values()].filter((job) => idOfJob(job).startsWith(`${messageId}/${run}-`)),
    },
  };
}
