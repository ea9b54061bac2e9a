import * as z from "zod";
import { extra } from "../../answers.ts";
import type { ReplyFault } from "../../http/faults.ts";
import type { Reply } from "../../http/reply.ts";

const words = z.string().catch("");

const OutputFile = z.object({ filename: z.string(), subfolder: words, type: z.string().catch("output") });
export type OutputFile = z.infer<typeof OutputFile>;

/** By node id. */
export const Outputs = z.record(z.string(), z.object({ audio: extra(z.array(OutputFile)) }).catch({}));
export type Outputs = z.infer<typeof Outputs>;

export const ExecutionError = z
  .object({ node_id: words, node_type: words, exception_message: z.string() })
  .transform(
    (error) => `The workflow failed at node ${error.node_id} (${error.node_type}): ${error.exception_message}`,
  );

const Problem = z.object({ message: z.string(), details: words });
const Submission = z.object({
  prompt_id: extra(z.string()),
  error: extra(Problem),
  node_errors: extra(z.record(z.string(), z.object({ class_type: words, errors: z.array(Problem) }))),
});

/** A job whose graph is only partly valid runs all the same, so it is left for its outputs to judge. */
export function judgeSubmission(reply: Reply): ReplyFault | undefined {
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

export function judgeCloudSubmission(reply: Reply): ReplyFault | undefined {
  if (reply.status !== 429) return judgeSubmission(reply);
  return { reason: "quota", explanation: "Comfy Cloud gives this status when the subscription is not active." };
}

function describe({ message, details }: z.infer<typeof Problem>): string {
  return details ? `${message}: ${details}` : message;
}
