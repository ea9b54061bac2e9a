import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { noteUses } from "@mediabus/core/erase/shared-uploads";
import { isActive, type MusicTask } from "@mediabus/core/events/music-task";
import { LinkedTask } from "@mediabus/core/http/shapes";
import { type MusicGenerated, MusicProviderList, MusicStatus } from "@mediabus/core/music/answers";
import type { MusicGenerateArguments } from "@mediabus/core/music/arguments";
import { withAllImages } from "@mediabus/core/music/call";
import { downloadNameOf } from "@mediabus/core/music/saved-tracks";
import type { Caller } from "@mediabus/core/operations/table";
import * as z from "zod";
import { requireScope } from "./access.ts";
import { isWebUrl, ownUpload, pathOf } from "./inbox-keys.ts";
import { operationRoute } from "./operation-route.ts";
import { absolute, type Exchange, json, type Route, takePlace } from "./route.ts";
import { waitForEnd } from "./waiting.ts";

const withLinks = { gives: { 200: LinkedTask }, show: linked };

export const musicRoutes: Route[] = [
  operationRoute("music_generate", {
    takesWait: true,
    takesIdempotencyKey: true,
    gives: { 200: z.union([MusicStatus, LinkedTask, MusicProviderList]), 202: LinkedTask },
    async run(exchange, input, caller, wait) {
      if (input.action === "status") requireScope(exchange, "read");
      if (input.action !== "generate") return exchange.backend.operations.music_generate(input, caller);
      const started = await startTask(exchange, input, caller);
      if (wait === 0) return { ...started, status: 202 };
      const { text, details } = await endedTask(exchange, started.details.taskId, wait);
      return { text, details: { ...started.details, ...details }, status: isActive(details) ? 202 : 200 };
    },
    show: async (exchange, details) => ("tracks" in details ? linked(exchange, details) : details),
  }),
  operationRoute("list_tasks", {
    gives: { 200: z.object({ tasks: z.array(LinkedTask), cursor: z.string().optional() }) },
    show: async (exchange, { tasks, cursor }) => ({
      tasks: await Promise.all(tasks.map((task) => linked(exchange, task))),
      cursor,
    }),
  }),
  {
    name: "listMusicProviders",
    method: "GET",
    path: "/v1/music/providers",
    scope: undefined,
    summary: "List the music providers, with what each can do and needs",
    gives: { 200: json(MusicProviderList) },
    handle: async ({ http, backend, tenant }) =>
      http.json((await backend.operations.music_generate({ action: "list" }, { tenant })).details),
  },
  operationRoute("get_task", {
    takesWait: true,
    run: (exchange, { taskId }, _caller, wait) => endedTask(exchange, taskId, wait),
    ...withLinks,
  }),
  operationRoute("cancel_task", withLinks),
  operationRoute("report_delivery", { takesIdempotencyKey: true, ...withLinks }),
  operationRoute("session_hint"),
];

async function startTask(
  exchange: Exchange,
  input: MusicGenerateArguments,
  caller: Caller,
): Promise<ApiAnswer<MusicTask>> {
  const { operations, results } = exchange.backend;
  using place = takePlace(exchange, caller.requestId !== undefined);
  const order = withAllImages(input);
  const sources = await Promise.all(order.images.map((uri) => (isWebUrl(uri) ? uri : ownUpload(exchange, uri))));
  const started = (await operations.music_generate(
    { ...order, images: sources.map((source) => (typeof source === "string" ? source : pathOf(source))) },
    { ...caller, isRepeatExact: true, beforeNewWork: place?.confirm },
  )) as ApiAnswer<MusicGenerated>;
  const keys = sources.flatMap((source) => (typeof source === "string" ? [] : source.key));
  if (!started.details.duplicate) await noteUses(keys, started.details.taskId, results);
  return started;
}

function endedTask(exchange: Exchange, taskId: string, seconds: number): Promise<ApiAnswer<MusicTask>> {
  const { backend, tenant } = exchange;
  const read = () => backend.operations.get_task({ taskId }, { tenant });
  return waitForEnd(exchange, seconds, { id: taskId, read, isActive: ({ details }) => isActive(details) });
}

async function linked(exchange: Exchange, task: Partial<MusicTask>): Promise<object> {
  const tracks = (task.tracks ?? []).map(async (track, _index, all) => {
    const filename = downloadNameOf(track.filename, task.prompt ?? "", all.length);
    const link = await exchange.backend.links.download({ uri: track.uri }, { ...track, filename });
    return { ...track, url: absolute(exchange, link) };
  });
  return { ...task, tracks: await Promise.all(tracks) };
}
