import type { VendorReply, VendorRequest } from "./vendor-server.ts";

// The routes of fal's queue and of Comfy Cloud that follow a paid request. `jobs` holds each job's state.

export function answerAsFal(
  { path, method, origin }: VendorRequest,
  jobs: Map<string, string>,
): VendorReply | undefined {
  const [, id, action] = /^\/[\w-]+\/[\w-]+\/requests\/([\w-]+)(?:\/(status|cancel))?$/.exec(path) ?? [];
  if (!id) return undefined;
  const state = jobs.get(id);
  const waiting = { pending: "IN_QUEUE", running: "IN_PROGRESS" }[state];
  if (!state) return { status: 404, json: { status: "NOT_FOUND" } };
  if (action === "status") return { status: waiting ? 202 : 200, json: { status: waiting ?? "COMPLETED" } };
  if (!action) return { json: { audio: { url: `${origin}/files/track` } } };
  if (method !== "PUT") return { status: 405 };
  if (!waiting) return { status: 400, json: { status: "ALREADY_COMPLETED" } };
  jobs.set(id, "interrupted");
  return { status: 202, json: { status: "CANCELLATION_REQUESTED" } };
}

export const cloudOutput = (id: string, node_id = "9", type = "audio") => ({ id, node_id, type, content_type: "" });

export function answerAsCloud({ path, origin }: VendorRequest, jobs: Map<string, string>): VendorReply | undefined {
  if (path === "/api/v2/assets") return { status: 201, json: { id: "asset-1" } };
  if (/^\/api\/v2\/assets\/.+\/content$/.test(path))
    return { status: 302, headers: { location: `${origin}/files/track` } };
  const [, id, isCancel] = /^\/api\/v2\/jobs\/([\w-]+)(\/cancel)?$/.exec(path) ?? [];
  if (!id) return undefined;
  if (!jobs.has(id)) return { status: 404, json: { error: { code: "not_found", message: "No such job" } } };
  if (isCancel && jobs.get(id) !== "success") jobs.set(id, "interrupted");
  const status = { pending: "queued", running: "running", success: "succeeded", interrupted: "canceled" }[jobs.get(id)];
  return { json: { id, status, outputs: [cloudOutput("asset-2")], error: null } };
}
