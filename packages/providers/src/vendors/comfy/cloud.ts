import type { Workflow } from "@mediabus/providers/vendors/comfy/workflow";
import * as z from "zod";
import { extra } from "../../answers.ts";
import { jsonBody, multipartBody } from "../../http/body.ts";
import type { ReplyFault } from "../../http/faults.ts";
import { parseReply, type Reply } from "../../http/reply.ts";
import { JobId, orNotFound, paidRequest } from "../../music-adapter.ts";
import { type ComfyServer, failedAt, type Send, stoppedJob, unknownJob } from "./server.ts";

const words = z.string().catch("");
const Made = z.object({ id: JobId });
const Output = z.object({ id: JobId, node_id: z.string(), type: z.string(), content_type: words });
const Job = z.object({
  status: z.string(),
  outputs: z.array(Output).nullish(),
  error: extra(z.object({ message: z.string(), node_id: words, class_type: words })),
});
const Listed = z.object({ jobs: z.array(Made) });
const jobsSearched = 20;
const badEnds = ["failed", "canceled", "expired"];

/** The Comfy API v2: https://docs.comfy.org/openapi-v2.yaml */
export function comfyCloud(send: Send, key: string | undefined, nodes: Workflow): ComfyServer {
  return {
    async upload(image, signal) {
      const body = multipartBody({ content_type: image.contentType, file_path: image.name, file: image });
      const { id } = parseReply(Made, await send("/v2/assets", { body, signal }));
      return { __type: "core/ASSET", info: { id, file_path: image.name } };
    },
    async queue(workflow, orderId, signal) {
      // Cloud takes no id or label of ours, and gives back only a job's graph.
      const marked = Object.entries(workflow).map(([id, node]) => [
        id,
        { ...node, _meta: { title: `mediabus ${orderId}` } },
      ]);
      // Partner nodes bill the key in `extra_data`.
      const body = jsonBody({ workflow: Object.fromEntries(marked), extra_data: { api_key_comfy_org: key } });
      const headers = { "idempotency-key": orderId };
      return parseReply(Made, await send("/v2/jobs", { body, headers, signal, judge, ...paidRequest })).id;
    },
    async find(orderId, signal) {
      // Only the older API lists jobs, the newest first.
      const headers = { "x-api-key": key ?? "" };
      const { jobs } = parseReply(Listed, await send(`/jobs?limit=${jobsSearched}`, { headers, signal }));
      for (const { id } of jobs) {
        const graph = await orNotFound(send(`/v2/jobs/${id}/workflow`, { signal }));
        if (graph?.bytes.includes(orderId)) return id;
      }
      return undefined;
    },
    async read(job, signal) {
      const reply = await orNotFound(send(`/v2/jobs/${job}`, { signal }));
      if (!reply) return unknownJob;
      const { status, outputs, error } = parseReply(Job, reply);
      if (badEnds.includes(status))
        return error ? failedAt(error.node_id, error.class_type, error.message) : stoppedJob;
      // A job lists its outputs as it goes, so only the status says that they are all there.
      if (status !== "succeeded") return undefined;
      const audio = (outputs ?? []).filter(
        ({ type, content_type }) => type === "audio" || /^audio\//.test(content_type),
      );
      return {
        outputs: audio.map(({ id, node_id: nodeId }) => ({
          nodeId,
          isPreview: nodes[nodeId]?.class_type === "PreviewAudio",
          route: `/v2/assets/${id}/content`,
        })),
      };
    },
    async stop(job, signal) {
      await send(`/v2/jobs/${job}/cancel`, { method: "POST", signal });
    },
  };
}

/** A full queue, or a limit on the rate, says when to come back. */
function judge({ status, headers, bytes }: Reply): ReplyFault | undefined {
  if (status !== 429 || headers["retry-after"] || /queue_full|rate_limit/.test(bytes.toString())) return undefined;
  return { reason: "quota", explanation: "Comfy Cloud gives this status when the subscription is not active." };
}
