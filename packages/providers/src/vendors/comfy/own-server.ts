import * as z from "zod";
import { extra } from "../../answers.ts";
import { jsonBody, multipartBody } from "../../http/body.ts";
import type { ReplyFault } from "../../http/faults.ts";
import { parseReply, type Reply } from "../../http/reply.ts";
import { JobId, paidRequest } from "../../music-adapter.ts";
import { type ComfyServer, failedAt, type Run, type Send, stoppedJob, unknownJob } from "./server.ts";

const words = z.string().catch("");
const Uploaded = z.object({ name: z.string(), subfolder: words });
const Queued = z.object({ prompt_id: JobId });

const Problem = z.object({ message: z.string(), details: words });
const Submission = z.object({
  prompt_id: extra(z.string()),
  error: extra(Problem),
  node_errors: extra(z.record(z.string(), z.object({ class_type: words, errors: z.array(Problem) }))),
});

const OutputFile = z.object({ filename: z.string(), subfolder: words, type: z.string().catch("output") });
const Outputs = z.record(z.string(), z.object({ audio: extra(z.array(OutputFile)) }).catch({}));
const Messages = z.array(z.tuple([z.string(), z.unknown()])).catch([]);
const History = z.record(
  z.string(),
  z.object({ status: extra(z.object({ status_str: z.string(), messages: Messages })), outputs: Outputs.catch({}) }),
);
const ExecutionError = z.object({ node_id: words, node_type: words, exception_message: z.string() });

const JobIds = z.array(z.array(z.unknown()).transform((item) => item[1]));
const Queue = z.object({ queue_running: JobIds, queue_pending: JobIds });
/** The queue lists every waiting job's whole graph. */
const maxQueueBytes = 64 * 1024 * 1024;

/** ComfyUI's own API. */
export function ownServer(send: Send): ComfyServer {
  const readQueue = async (signal: AbortSignal): Promise<z.infer<typeof Queue>> =>
    parseReply(Queue, await send("/queue", { signal, maxReplyBytes: maxQueueBytes }));

  async function readHistory(job: string, signal: AbortSignal): Promise<Run | undefined> {
    const entry = parseReply(History, await send(`/history/${job}`, { signal }))[job];
    return entry && runOf(entry);
  }

  return {
    async upload(image, signal) {
      const body = multipartBody({ image, type: "input" });
      const { name, subfolder } = parseReply(Uploaded, await send("/upload/image", { body, signal }));
      return subfolder ? `${subfolder}/${name}` : name;
    },
    async queue(prompt, orderId, signal) {
      // With no `client_id`, a job that is answered from the cache lists no outputs:
      // https://github.com/Comfy-Org/ComfyUI/pull/14939
      const body = jsonBody({ prompt, prompt_id: orderId, client_id: orderId });
      return parseReply(Queued, await send("/prompt", { body, signal, judge, ...paidRequest })).prompt_id;
    },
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
      await send("/queue", { body: jsonBody({ delete: [job] }), signal });
      // An old server ignores the id, and interrupts whatever is running.
      if (!(await readQueue(signal)).queue_running.includes(job)) return;
      await send("/interrupt", { body: jsonBody({ prompt_id: job }), signal, retry: "never" });
    },
  };
}

function runOf({ status, outputs }: z.infer<typeof History>[string]): Run {
  if (status?.status_str === "error") {
    const { data: error } = ExecutionError.safeParse(status.messages.find(([name]) => name === "execution_error")?.[1]);
    return error ? failedAt(error.node_id, error.node_type, error.exception_message) : stoppedJob;
  }
  return {
    outputs: Object.entries(outputs).flatMap(([nodeId, { audio = [] }]) =>
      audio.map((file) => ({ nodeId, isPreview: file.type !== "output", route: `/view?${new URLSearchParams(file)}` })),
    ),
  };
}

/** A job whose graph is only partly valid runs all the same, so it is left for its outputs to judge. */
function judge(reply: Reply): ReplyFault | undefined {
  const { prompt_id, error, node_errors = {} } = Submission.safeParse(reply.json).data ?? {};
  if (prompt_id || !error || reply.status > 400) return undefined;
  const problems = Object.entries(node_errors).flatMap(([id, node]) =>
    node.errors.map((problem) => `node ${id} (${node.class_type}): ${describe(problem)}`),
  );
  return {
    reason: "badRequest",
    explanation: `ComfyUI refused the workflow: ${problems.join("; ") || describe(error)}`,
  };
}

function describe({ message, details }: z.infer<typeof Problem>): string {
  return details ? `${message}: ${details}` : message;
}
