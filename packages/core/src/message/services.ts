import * as z from "zod";
import type { Config } from "../config/config.ts";
import type { ResultStore } from "../storage/result-store.ts";
import type { Table } from "../storage/table.ts";
import type { Telemetry } from "../telemetry.ts";
import type { JobRow } from "../understanding/job-row.ts";
import type { MessageRow } from "./message-row.ts";

/** What travels on the image, audio and video queues. */
export const JobTicket = z.object({ formatVersion: z.literal(1), messageId: z.string(), jobId: z.string() });
export type JobTicket = z.infer<typeof JobTicket>;

/** An object in the inbox that is a message. It travels on the uploads queue when we send it there ourselves. */
export const Arrival = z.object({
  formatVersion: z.literal(1),
  key: z.string(),
  versionId: z.string().optional(),
  /** Set once ingest has begun to wait for the object, or for a manifest's files. */
  waitingSince: z.string().optional(),
});
export type Arrival = z.infer<typeof Arrival>;

export type JobKey = Pick<JobTicket, "messageId" | "jobId">;

export interface JobTable extends Table<JobRow, JobKey> {
  /** Every job of one run of a message, strongly consistent. */
  list(messageId: string, run: number): Promise<JobRow[]>;
}

/** Delivery is at least once, in any order. */
export interface Queues {
  sendJobs(messageId: string, jobIds: string[], delaySeconds?: number): Promise<void>;
  sendArrival(arrival: Arrival, delaySeconds?: number): Promise<void>;
}

/** What every step in a message's life works with. */
export interface MessageServices {
  config: Config;
  messages: Table<MessageRow, string>;
  jobs: JobTable;
  results: ResultStore;
  queues: Queues;
  telemetry: Telemetry;
  now(): number;
}
