import type { Usage } from "../attempt.ts";
import type { Track } from "../events/music-task.ts";
import type { LocalFile } from "../files.ts";
import type { SessionRow, TaskRow, TaskTable } from "./task-row.ts";

export interface TaskStore extends TaskTable {
  /** A strongly consistent read. */
  getSession(id: string): Promise<SessionRow | undefined>;
  /** Stores a new task and swaps its session's lock, both or neither, and says which. */
  createInSession(task: TaskRow, previous: SessionRow | undefined, next: SessionRow): Promise<boolean>;
}

/** Audio as it came from a vendor, with what its bytes say about it. */
export interface Audio {
  bytes: Uint8Array;
  contentType: string;
  extension: string;
  durationSeconds?: number;
}

export interface TrackStore {
  save(folder: string, filename: string, audio: Audio): Promise<Track>;
  /** The tracks that were saved in a folder. */
  find(folder: string): Promise<Track[]>;
  /** Unset where tracks are files of the user's own. */
  erase?(taskId: string): Promise<void>;
}

/** What one provider is asked for: only the hints that it honours. */
export interface Order {
  prompt: string;
  lyrics?: string;
  instrumental?: boolean;
  durationSeconds?: number;
  images: LocalFile[];
  /** A fresh UUID, already recorded. A job that takes it as its id can be found again after a crash. */
  id: string;
}

export interface Music {
  /** At least one. */
  tracks: Audio[];
  lyrics?: string;
  usage?: Usage;
}

/** One model of one provider. Each method throws a `Failure` for an expected fault. */
export interface MusicAdapter {
  /**
   * The paid request. It gives the music, or a job to poll. A job's `signal` outlasts a cancel, so that its id comes
   * back and it can be stopped; `cancel` aborts at once, for whatever must be done before the job is sent.
   */
  submit(order: Order, signal: AbortSignal, cancel: AbortSignal): Promise<Music | { job: string }>;
  jobs?: {
    /** For a vendor that makes its own ids: the job that an order became, if its reply was lost. */
    find?(orderId: string, signal: AbortSignal): Promise<string | undefined>;
    /** Nothing while the job is queued or running. */
    poll(job: string, signal: AbortSignal): Promise<Music | undefined>;
    /** Leaves every other job alone. */
    stop(job: string, signal: AbortSignal): Promise<void>;
  };
}

/** `stopped` is by a person; `over` is any other end. */
export type ExecutionStatus = "unknown" | "running" | "stopped" | "over";

export interface Executions {
  /** Starts nothing if an execution has had this name. */
  start(name: string, taskId: string): Promise<"started" | "taken">;
  /** `earlier` is for one that began before `since`, and has ended. */
  statusOf(name: string, since: string): Promise<ExecutionStatus | "earlier">;
}
