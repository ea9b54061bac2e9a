import type { JobRow } from "@mediabus/core/message/job-row";
import type { MessageRow } from "@mediabus/core/message/message-row";
import type { JobKey, MessageServices } from "@mediabus/core/message/services";
import { memorySlots } from "@mediabus/core/message/slot-rows";
import { memoryTable } from "@mediabus/core/storage/memory-table";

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
        [...jobs.rows.values()].filter((job) => idOfJob(job).startsWith(`${messageId}/${run ? `${run}-` : ""}`)),
    },
  };
}
