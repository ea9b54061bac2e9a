import { Failure } from "@mediabus/core/failure";
import { announceTask } from "@mediabus/core/music/outbox";
import { stepTask } from "@mediabus/core/music/step";
import { sweepTask } from "@mediabus/core/music/sweep";
import { TaskRow } from "@mediabus/core/music/task-row";
import { answerCall } from "@mediabus/core/operations/answer";
import { taskOperations } from "@mediabus/core/operations/tasks";
import { catalog } from "@mediabus/runtime/catalog";
import { vi } from "vitest";
import { parseConfig } from "./config.ts";
import { memoryLedger } from "./memory-ledger.ts";
import { memoryTasks } from "./memory-tasks.ts";
import { comfyMusic, musicKeys } from "./music-vendors.ts";

const audio = { bytes: new Uint8Array(100), contentType: "audio/mpeg", extension: "mp3", durationSeconds: 109 };
export const music = { tracks: [audio] };

/** Stands around every call that leaves the core, to hold it back or to fail it before or after `effect`. */
type Intercept = (call: string, effect: () => Promise<unknown>) => Promise<unknown>;

export const configWith = (defaults: object = {}, comfy: object = {}) =>
  parseConfig(
    JSON.stringify({
      agents: { defaults },
      plugins: { entries: { comfy: { config: { music: { ...comfyMusic, ...comfy } } } } },
    }),
  ).config;

/** Fakes the clock and a lease's timer. Call `vi.useRealTimers` afterwards. */
export const freezeTime = () =>
  vi.useFakeTimers({ now: Date.UTC(2026, 0, 1), toFake: ["Date", "setInterval", "clearInterval"] });

export type MusicWorld = ReturnType<typeof musicWorld>;

/** The real core over stores in memory. Nothing runs by itself: a test calls the api, the step, the outbox and the sweeper. */
export function musicWorld(
  config = configWith({ musicGenerationModel: { primary: "google", fallbacks: ["minimax"] } }),
) {
  const tasks = memoryTasks();
  const folders = new Map();
  const world = {
    rows: tasks.rows,
    events: [] as { detailType: string; detail: string }[],
    executions: new Map<string, { taskId: string; status: string; startedAt?: number }>(),
    paid: [] as { model: string; order }[],
    /** ComfyUI's jobs: `running`, `done` or `stopped`. */
    jobs: new Map<string, string>(),
    logs: [] as unknown[],
    now: () => Date.now(),
    intercept: ((_call, effect) => effect()) as Intercept,
    /** A blocking vendor's answer. */
    reply: async (_model: string, _signal: AbortSignal) => music as unknown,
  };
  const port = (name, methods) =>
    Object.fromEntries(
      Object.keys(methods).map((method) => [
        method,
        (...args) => world.intercept(`${name}.${method}`, async () => methods[method](...args)),
      ]),
    );

  const jobs = port("jobs", {
    poll(job) {
      if (world.jobs.get(job) === "running") return undefined;
      if (world.jobs.get(job) === "done") return music;
      throw new Failure("crashed", "ComfyUI does not know the job.");
    },
    stop: (job) => void (world.jobs.get(job) === "running" && world.jobs.set(job, "stopped")),
  });
  const connect = async (model) => ({
    jobs: model.startsWith("comfy") ? jobs : undefined,
    ...port("vendor", {
      submit(order, signal) {
        world.paid.push({ model, order });
        if (!model.startsWith("comfy")) return world.reply(model, signal);
        world.jobs.set(order.id, "running");
        return { job: order.id };
      },
    }),
  });

  const log = (...entry) => world.logs.push(entry);
  const stored = (row) => TaskRow.parse(JSON.parse(JSON.stringify(row)));
  const services = {
    config,
    catalog,
    connect,
    fetchImage: async ({ uri, contentType, bytes }) => ({ path: uri, contentType, bytes }),
    images: { fromPath: async (uri) => ({ uri, kind: "image", contentType: "image/png", bytes: 9 }) },
    waitForEnd: async (task) => task,
    leaseMs: 30_000,
    now: () => world.now(),
    keyNames: new Set(Object.keys(musicKeys)),
    telemetry: { info: log, warn: log, count: log, attempt() {} },
    tasks: port("tasks", { ...tasks, swap: (previous, next) => tasks.swap(previous, stored(next)) }),
    tracks: port("tracks", {
      save(folder, filename, { bytes, contentType, durationSeconds }) {
        const track = {
          uri: `memory:${folder}/${filename}`,
          filename,
          contentType,
          bytes: bytes.length,
          durationSeconds,
        };
        folders.set(folder, { ...folders.get(folder), [filename]: track });
        return track;
      },
      find: (folder) => Object.values(folders.get(folder) ?? {}),
      erase(taskId) {
        for (const folder of folders.keys()) if (folder.startsWith(`${taskId}/`)) folders.delete(folder);
      },
    }),
    ledger: port("ledger", memoryLedger()),
    bus: port("bus", { publish: (detailType, detail) => void world.events.push({ detailType, detail }) }),
    executions: port("executions", {
      start(name, taskId) {
        if (world.executions.has(name)) return "taken";
        world.executions.set(name, { taskId, status: "running", startedAt: Date.now() });
        return "started";
      },
      statusOf(name, since) {
        const { status = "unknown", startedAt } = world.executions.get(name) ?? {};
        return status !== "running" && startedAt < Date.parse(since) ? "earlier" : status;
      },
    }),
  };

  const call = (operation, args = {}, context = {}, requestId?) =>
    answerCall({ operation, arguments: args, context, requestId }, taskOperations(services));
  async function outbox(taskId) {
    await announceTask(await services.tasks.get(taskId), services);
  }
  async function step(name) {
    const execution = world.executions.get(name);
    const answer = await stepTask(execution.taskId, services);
    if (answer.next === "done" && execution.status === "running") execution.status = "over";
    return answer;
  }

  return Object.assign(world, {
    services,
    call,
    outbox,
    step,
    sweep: () =>
      Promise.all([...tasks.rows.values()].filter(({ due }) => due).map(({ taskId }) => sweepTask(taskId, services))),
    pass: (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000),
    /** Makes a task in the session `chat`, and starts its execution. */
    async start(args = {}, context = {}) {
      const { details } = await call("music_generate", { prompt: "jazz", ...args }, { sessionKey: "chat", ...context });
      await outbox(details.taskId);
      return details.taskId as string;
    },
    /** Steps until the task has ended or has to wait, and sends what it owes. */
    async run(taskId: string) {
      while ((await step(taskId)).next === "submit");
      await outbox(taskId);
      return (await call("get_task", { taskId })).details;
    },
    detailsOf: (detailType: string) =>
      world.events.filter((event) => event.detailType === detailType).map(({ detail }) => JSON.parse(detail)),
    /** Fails the next such call, which has then taken effect or not. */
    failOnce(failing: string, when: "before" | "after", skip = 0) {
      let seen = 0;
      world.intercept = async (call, effect) => {
        if (call !== failing || seen++ !== skip) return effect();
        if (when === "after") await effect();
        throw new Error(`${call} failed`);
      };
    },
  });
}
