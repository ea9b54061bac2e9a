import type { LocalFile } from "@mediabus/core/files";
import type { Workflow } from "@mediabus/providers/vendors/comfy/workflow";
import type { Reply } from "../../http/reply.ts";
import type { HttpRequest } from "../../http/request.ts";

/** `route` is under the server's `baseUrl`, and the configured headers go with it. */
export type Send = (route: string, request: Omit<HttpRequest, "url">) => Promise<Reply>;

export interface AudioOutput {
  nodeId: string;
  isPreview: boolean;
  /** Where to download it. */
  route: string;
}

export type Run = { outputs: AudioOutput[] } | { fault: string };

/** Somewhere that runs workflows: a ComfyUI of one's own, or Comfy Cloud. */
export interface ComfyServer {
  /** Gives what stands for the image in a node's input. */
  upload(image: LocalFile & { name: string }, signal: AbortSignal): Promise<unknown>;
  /** The paid request. Gives the job's id. */
  queue(workflow: Workflow, orderId: string, signal: AbortSignal): Promise<string>;
  /** Set where a job's id is not its order's. */
  find?(orderId: string, signal: AbortSignal): Promise<string | undefined>;
  /** Nothing while the job is queued or running. */
  read(job: string, signal: AbortSignal): Promise<Run | undefined>;
  stop(job: string, signal: AbortSignal): Promise<void>;
}

export const unknownJob = {
  fault: "ComfyUI does not know the job. It was restarted, or the job was removed or never arrived.",
};
export const stoppedJob = { fault: "The job was stopped in ComfyUI, or failed with no cause given." };

export function failedAt(nodeId: string, nodeType: string, cause: string): Run {
  return { fault: `The workflow failed${nodeId && ` at node ${nodeId} (${nodeType})`}: ${cause}` };
}
