import type { Erased } from "@mediabus/core/api/erase-operation";
import type { UsageReport } from "@mediabus/core/api/usage-operation";
import type { LinkedTask, ListedMessages, MessageDetail, ServiceFacts } from "@mediabus/core/http/shapes";
import type { MusicProviderList } from "@mediabus/core/music/answers";
import type { MusicGenerateArguments } from "@mediabus/core/music/arguments";
import { type Request, requestJson, requestText } from "./request.ts";

interface Watch {
  signal?: AbortSignal;
  /** Seconds for which the server may hold its answer back, until the work has ended. */
  wait?: number;
}

export type ListQuery = { sessionKey?: string; limit: number; cursor?: string };
export type MusicOrder = Omit<MusicGenerateArguments, "action"> & { sessionKey?: string };

export const getService = (request: Request): Promise<ServiceFacts> => requestJson("v1/service", request);

export const getUsage = (since: string, signal: AbortSignal): Promise<UsageReport> =>
  requestJson("v1/usage", { query: { since }, signal });

export const listMessages = (query: ListQuery, signal: AbortSignal): Promise<ListedMessages> =>
  requestJson("v1/messages", { query, signal });

export const getMessage = (id: string, { signal, wait }: Watch = {}): Promise<MessageDetail> =>
  requestJson(`v1/messages/${id}`, { query: { wait }, signal });

export const getSubtitles = (id: string, index: number, format: string): Promise<string> =>
  requestText(`v1/messages/${id}/attachments/${index}/subtitles`, { query: { format } });

export const retryMessage = (id: string): Promise<unknown> =>
  requestJson(`v1/messages/${id}/retry`, { method: "POST" });

export const eraseMessage = (id: string): Promise<void> => eraseWhole(`v1/messages/${id}`, { method: "DELETE" });

export const eraseSession = (sessionKey: string): Promise<void> =>
  eraseWhole("v1/erase", { method: "POST", json: { sessionKey } });

export const listProviders = (signal: AbortSignal): Promise<MusicProviderList> =>
  requestJson("v1/music/providers", { signal });

export const listTasks = (query: ListQuery, signal: AbortSignal): Promise<{ tasks: LinkedTask[]; cursor?: string }> =>
  requestJson("v1/music", { query, signal });

export const startTask = (json: MusicOrder, idempotencyKey: string): Promise<LinkedTask> =>
  requestJson("v1/music", { method: "POST", json, idempotencyKey });

export const getTask = (id: string, { signal, wait }: Watch = {}): Promise<LinkedTask> =>
  requestJson(`v1/music/${id}`, { query: { wait }, signal });

export const cancelTask = (id: string): Promise<LinkedTask> => requestJson(`v1/music/${id}/cancel`, { method: "POST" });

async function eraseWhole(path: string, request: Request): Promise<void> {
  while (!(await requestJson<Erased>(path, request)).done) await new Promise((resolve) => setTimeout(resolve, 500));
}
