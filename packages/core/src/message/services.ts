import * as z from "zod";
import type { Config } from "../config.ts";
import type { ResultStore } from "../storage/results.ts";
import type { Table } from "../storage/table.ts";
import type { Telemetry } from "../telemetry.ts";
import type { JobRow } from "./job-row.ts";
import type { Job } from "./jobs.ts";
import type { Arrival, MessageRow } from "./message-row.ts";
import type { SlotTable } from "./slot-rows.ts";

/** What travels on each kind's queue. */
export const JobTicket = z.object({
  formatVersion: z.literal(1),
  messageId: z.string(),
  jobId: z.string(),
  /** Set if the job holds one of this owner's slots, which must be freed even if the message has gone. */
  owner: z.string().optional(),
});
export type JobTicket = z.infer<typeof JobTicket>;

export type JobKey = Pick<JobTicket, "messageId" | "jobId">;

export interface JobTable extends Table<JobRow, JobKey> {
  /** Every job of one run of a message, or else of all its runs, strongly consistent. */
  list(messageId: string, run?: number): Promise<JobRow[]>;
}

interface QueuedJob extends Pick<Job, "jobId" | "kind">, Pick<JobTicket, "owner"> {
  group?: string;
}

/** Delivery is at least once, in any order. */
export interface Queues {
  sendJobs(messageId: string, jobs: QueuedJob[], delaySeconds?: number): Promise<void>;
  sendArrival(arrival: Arrival, delaySeconds?: number): Promise<void>;
  /** For a manifest with URLs to fetch. */
  sendDownload(arrival: Arrival, group?: string): Promise<void>;
}

/** What every step in a message's life works with. */
export interface MessageServices {
  config: Config;
  messages: Table<MessageRow, string>;
  jobs: JobTable;
  slots: SlotTable;
  results: ResultStore;
  queues: Queues;
  telemetry: Telemetry;
  now(): number;
}

/** Deletes from the stores. What is not there is no fault, and every other fault is thrown. */
export interface Remover {
  result(key: string): Promise<void>;
  job(key: JobKey): Promise<void>;
  memo(memoKey: string): Promise<void>;
}
