import { isActive, type MusicTask, TaskState } from "@mediabus/core/events/music-task";
import { Failure, orFailure } from "@mediabus/core/failure";
import { LinkedTask } from "@mediabus/core/http/shapes";
import { type MusicGenerated, MusicProviderList, type TaskList } from "@mediabus/core/music/answers";
import { MusicCallContext, MusicGenerateArguments, maxReferenceImages } from "@mediabus/core/music/arguments";
import * as z from "zod";
import { jsonOf } from "./body.ts";
import { isWebUrl, ownUpload } from "./inbox-keys.ts";
import { ListQuery, WaitQuery } from "./queries.ts";
import { absolute, type Call, idempotencyKeyOf, json, operate, pathPart, type Route, route } from "./route.ts";
import { waitForEnd } from "./waiting.ts";

const image = z.string().trim().max(8000).describe("An http or https URL, or the `uri` of an upload of your own.");

const MusicOrder = MusicGenerateArguments.omit({ action: true }).extend({
  image: image.optional(),
  images: z.array(image).max(maxReferenceImages).optional(),
  sessionKey: MusicCallContext.shape.sessionKey.describe("A session has one task at a time."),
});

export const musicRoutes: Route[] = [
  route({
    name: "generateMusic",
    method: "POST",
    path: "/v1/music",
    summary: "Start a task that makes a track",
    query: WaitQuery,
    takesIdempotencyKey: true,
    takes: json(MusicOrder),
    gives: { 200: json(LinkedTask), 202: json(LinkedTask) },
    async handle(call, { wait }) {
      const { taskId, duplicate } = await startTask(call);
      const task = await endedTask(call, taskId, wait);
      return call.http.json(await linked(call, { ...task, duplicate }), wait > 0 && !isActive(task) ? 200 : 202);
    },
  }),
  route({
    name: "listTasks",
    method: "GET",
    path: "/v1/music",
    summary: "List tasks, newest first",
    query: ListQuery.extend({ state: TaskState.optional() }),
    gives: { 200: json(z.object({ tasks: z.array(LinkedTask), cursor: z.string().optional() })) },
    async handle(call, query) {
      const { tasks, cursor } = await operate<TaskList>(call, "list_tasks", { ...query, tenant: call.tenant });
      return call.http.json({ tasks: await Promise.all(tasks.map((task) => linked(call, task))), cursor });
    },
  }),
  route({
    name: "listMusicProviders",
    method: "GET",
    path: "/v1/music/providers",
    summary: "List the music providers, with what each can do and needs",
    gives: { 200: json(MusicProviderList) },
    handle: async (call) =>
      call.http.json(await operate<MusicProviderList>(call, "music_generate", { action: "list" })),
  }),
  route({
    name: "getTask",
    method: "GET",
    path: "/v1/music/{id}",
    summary: "Read a task, with a link to each of its tracks",
    query: WaitQuery,
    gives: { 200: json(LinkedTask) },
    handle: async (call, { wait }) =>
      call.http.json(await linked(call, await endedTask(call, pathPart(call, "id"), wait))),
  }),
  route({
    name: "cancelTask",
    method: "POST",
    path: "/v1/music/{id}/cancel",
    summary: "Cancel a task, unless it has ended",
    gives: { 200: json(LinkedTask) },
    async handle(call) {
      const { taskId } = await ownTask(call, pathPart(call, "id"));
      return call.http.json(await linked(call, await operate<MusicTask>(call, "cancel_task", { taskId })));
    },
  }),
];

async function startTask(call: Call): Promise<MusicGenerated> {
  using _place = call.takePlace();
  const { sessionKey, image = "", images = [], ...order } = await jsonOf(call.http.req.raw, MusicOrder);
  const references = [image, ...images].filter(Boolean).map((uri) => (isWebUrl(uri) ? uri : ownUpload(call, uri)));
  const args = { ...order, images: await Promise.all(references) };
  return await operate(call, "music_generate", args, { sessionKey, requestId: idempotencyKeyOf(call) });
}

/** Another tenant's task is no different from none. */
async function ownTask(call: Call, taskId: string): Promise<MusicTask> {
  const task = await orFailure(operate<MusicTask>(call, "get_task", { taskId }));
  if (task instanceof Failure || task.context.tenant !== call.tenant) {
    throw new Failure("notFound", "There is no such task.");
  }
  return task;
}

function endedTask(call: Call, id: string, seconds: number): Promise<MusicTask> {
  return waitForEnd(call, seconds, { id, read: () => ownTask(call, id), isActive });
}

async function linked(call: Call, task: MusicGenerated): Promise<LinkedTask> {
  const tracks = task.tracks.map(async (track) => ({
    ...track,
    url: absolute(call, await call.backend.links.download({ uri: track.uri }, track)),
  }));
  return { ...task, tracks: await Promise.all(tracks) };
}
