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
const badEnds = ["failed", "canceled", "expired"];

/** The Comfy API v2: https://docs.comfy.org/openapi-v2.yaml */
export function comfyCloud(send: Send, key: string | undefined, nodes: Workflow): ComfyServer {
  return {
    async upload(image, signal) {
      const body = multipartBody({ content_type: image.contentType, file_path: image.name, file: image });
      const { id } = parseReply(Made, await send("/assets", { body, signal }));
      return { __type: "core/ASSET", info: { id, file_path: image.name } };
    },
    async queue(workflow, orderId, signal) {
      // Partner nodes bill the key in `extra_data`.
      const body = jsonBody({ workflow, extra_data: { api_key_comfy_org: key } });
      const headers = { "idempotency-key": orderId };
      return parseReply(Made, await send("/jobs", { body, headers, signal, judge, ...paidRequest })).id;
    },
    async read(job, signal) {
      const reply = await orNotFound(send(`/jobs/${job}`, { signal }));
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
          route: `/assets/${id}/content`,
        })),
      };
    },
    async stop(job, signal) {
      await send(`/jobs/${job}/cancel`, { method: "POST", signal });
    },
  };
}

/** A full queue, or a limit on the rate, says when to come back. */
function judge({ status, headers, bytes }: Reply): ReplyFault | undefined {
  if (status !== 429 || headers["retry-after"] || /queue_full|rate_limit/.test(bytes.toString())) return undefined;
  return { reason: "quota", explanation: "Comfy Cloud gives this status when the subscription is not active." };
}
