import type { LinkedTask, ListedMessages, MessageDetail, ServiceFacts } from "@mediabus/core/http/shapes";
import type { MusicProviderList } from "@mediabus/core/music/answers";
import type { InputOf, OutputOf, operations, RoutedName } from "@mediabus/core/operations/table";
import { type Request, requestAnswer, requestJson, requestText } from "./request.ts";

/** The table itself would bring zod into the browser, so the compiler holds these to it. */
const routes = {
  list_messages: { method: "GET", path: "/v1/messages" },
  get_message: { method: "GET", path: "/v1/messages/{id}", id: "messageId" },
  retry_message: { method: "POST", path: "/v1/messages/{id}/retry", id: "messageId" },
  music_generate: { method: "POST", path: "/v1/music" },
  list_tasks: { method: "GET", path: "/v1/music" },
  get_task: { method: "GET", path: "/v1/music/{id}", id: "taskId" },
  cancel_task: { method: "POST", path: "/v1/music/{id}/cancel", id: "taskId" },
  usage: { method: "GET", path: "/v1/usage" },
  erase: { method: "POST", path: "/v1/erase" },
  list_webhooks: { method: "GET", path: "/v1/webhooks" },
  create_webhook: { method: "POST", path: "/v1/webhooks" },
  delete_webhook: { method: "DELETE", path: "/v1/webhooks/{id}", id: "id" },
} satisfies { [Name in RoutedName]?: Omit<(typeof operations)[Name]["route"], "name" | "scope"> };

/** Where a route adds links and names to its operation's output. */
interface Linked extends Record<"music_generate" | "get_task" | "cancel_task", LinkedTask> {
  list_messages: ListedMessages;
  get_message: MessageDetail;
  list_tasks: { tasks: LinkedTask[]; cursor?: string };
}

interface Extras extends Pick<Request, "signal" | "idempotencyKey"> {
  /** Seconds for which the server may hold its answer back, until the work has ended. */
  wait?: number;
}

export function operate<Name extends keyof typeof routes>(
  name: Name,
  input: InputOf<Name> & { sessionKey?: string },
  { wait, signal, idempotencyKey }: Extras = {},
): Promise<Name extends keyof Linked ? Linked[Name] : OutputOf<Name>> {
  const { method, path, id = "" }: { method: Request["method"]; path: string; id?: string } = routes[name];
  const { [id]: inPath, ...fields } = input as Record<string, string | undefined>;
  const sent = method === "POST" ? { json: fields } : { query: { ...fields, wait } };
  const relative = path.slice(1).replace("{id}", () => encodeURIComponent(inPath ?? ""));
  return requestJson(relative, { method, signal, idempotencyKey, ...sent });
}

export async function eraseWhole(target: InputOf<"erase">): Promise<void> {
  while (!(await operate("erase", target)).done) await new Promise((resolve) => setTimeout(resolve, 500));
}

export const getService = (request: Request): Promise<ServiceFacts> => requestJson("v1/service", request);

export const getSubtitles = (id: string, index: number, format: string): Promise<string> =>
  requestText(`v1/messages/${id}/attachments/${index}/subtitles`, { query: { format } });

export const getPreview = async (id: string, index: number): Promise<Blob> =>
  (await requestAnswer(`v1/messages/${id}/attachments/${index}/preview`)).blob();

export const listProviders = (signal: AbortSignal): Promise<MusicProviderList> =>
  requestJson("v1/music/providers", { signal });
