import * as z from "zod";
import { extra } from "../../answers.ts";
import { jsonBody } from "../../http/body.ts";
import { HttpFailure } from "../../http/client.ts";
import { parseReply, type Reply } from "../../http/reply.ts";
import type { HttpRequest } from "../../http/request.ts";
import { ExecutionError, Outputs } from "./replies.ts";

export type Send = (route: string, request: Omit<HttpRequest, "url" | "headers">) => Promise<Reply>;

type Run = { outputs: Outputs } | { fault: string };

interface Jobs {
  /** Nothing while the job is queued or running. */
  read(job: string, signal: AbortSignal): Promise<Run | undefined>;
  stop(job: string, signal: AbortSignal): Promise<void>;
}

const unknownJob = {
  fault: "ComfyUI does not know the job. It was restarted, or the job was removed or never arrived.",
};
const stoppedJob = "The job was stopped in ComfyUI, or failed with no cause given.";

const Messages = z.array(z.tuple([z.string(), z.unknown()])).catch([]);
const History = z.record(
  z.string(),
  z.object({ status: extra(z.object({ status_str: z.string(), messages: Messages })), outputs: Outputs.catch({}) }),
);
const JobIds = z.array(z.array(z.unknown()).transform((item) => item[1]));
const Queue = z.object({ queue_running: JobIds, queue_pending: JobIds });
/** The queue lists every waiting job's whole graph. */
const maxQueueBytes = 64 * 1024 * 1024;

export function localJobs(send: Send): Jobs {
  const readQueue = async (signal: AbortSignal): Promise<z.infer<typeof Queue>> =>
    parseReply(Queue, await send("/queue", { signal, maxReplyBytes: maxQueueBytes }));

  async function readHistory(job: string, signal: AbortSignal): Promise<Run | undefined> {
    const entry = parseReply(History, await send(`/history/${job}`, { signal }))[job];
    if (entry?.status?.status_str !== "error") return entry && { outputs: entry.outputs };
    const error = entry.status.messages.find(([name]) => name === "execution_error")?.[1];
    return { fault: ExecutionError.safeParse(error).data ?? stoppedJob };
  }

  return {
    async read(job, signal) {
      // History is silent on a waiting job and on an unknown one alike. A job moves from the queue to the history and
      // never back, so only one that is in neither, read in that order, is lost.
      const run = await readHistory(job, signal);
      if (run) return run;
      const { queue_running, queue_pending } = await readQueue(signal);
      if ([...queue_running, ...queue_pending].includes(job)) return undefined;
      return (await readHistory(job, signal)) ?? unknownJob;
    },
    async stop(job, signal) {
      await dequeue(job, send, signal);
      // An old server ignores the id, and interrupts whatever is running.
      if (!(await readQueue(signal)).queue_running.includes(job)) return;
      await send("/interrupt", { body: jsonBody({ prompt_id: job }), signal, retry: "never" });
    },
  };
}

const CloudJob = z.object({ status: z.string(), outputs: Outputs.catch({}), execution_error: extra(ExecutionError) });
const cloudFaults = ["failed", "error", "non_retryable_error", "lost", "cancelled"];

export function cloudJobs(send: Send): Jobs {
  return {
    async read(job, signal) {
      const reply = await send(`/jobs/${job}`, { signal }).catch((error: unknown) => {
        if (error instanceof HttpFailure && error.status === 404) return undefined;
        throw error;
      });
      if (!reply) return unknownJob;
      const { status, outputs, execution_error } = parseReply(CloudJob, reply);
      if (status === "completed" || status === "success") return { outputs };
      return cloudFaults.includes(status) ? { fault: execution_error ?? stoppedJob } : undefined;
    },
    // Cloud's interrupt stops every job of the account, so a job that has begun is left to finish.
    stop: (job, signal) => dequeue(job, send, signal),
  };
}

async function dequeue(job: string, send: Send, signal: AbortSignal): Promise<void> {
  await send("/queue", { body: jsonBody({ delete: [job] }), signal });
}
