import { addAbortListener } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { ApiAnswer } from "@mediabus/core/api/envelope";
import type { Config } from "@mediabus/core/config";
import { keysSetIn } from "@mediabus/core/keys";
import { memoryTasks } from "@mediabus/core/music/memory-tasks";
import type { TaskStore } from "@mediabus/core/music/ports";
import { stepTask } from "@mediabus/core/music/step";
import type { StepServices } from "@mediabus/core/music/step-services";
import { changeTask, type TaskRow } from "@mediabus/core/music/task-row";
import { musicGenerate } from "@mediabus/core/music/tool";
import { cancelled } from "@mediabus/core/music/transitions";
import { catalog } from "../catalog.ts";
import { processLedger } from "./ledger.ts";
import { localImageSource, localTrackStore } from "./music-files.ts";

interface MusicRun {
  arguments: Record<string, unknown>;
  config: Config;
  env: NodeJS.ProcessEnv;
  /** Where the tracks go. It is made if need be, and no file in it is overwritten. */
  directory: string;
  /** Cancels the task, and stops its job at a vendor. */
  signal?: AbortSignal;
  warn?: (message: string) => void;
}

/** Renewals are what notice a cancel, and here they cost nothing. */
const leaseMs = 600;
/** Someone is waiting at a terminal. */
const cancelGraceMs = 10_000;

/** `music_generate` with no session, on the same steps as the state machine runs. */
export async function generateMusicHere(run: MusicRun): Promise<ApiAnswer> {
  const { config, env } = run;
  await using downloads = new AsyncDisposableStack();
  const tasks = memoryTasks();
  return await musicGenerate(
    { arguments: run.arguments, context: {} },
    {
      config,
      catalog,
      tasks,
      now: Date.now,
      keyNames: keysSetIn(env),
      images: localImageSource(config, env, downloads),
      waitForEnd: async (task) => runToEnd(task, await stepServices(run, tasks), run.signal),
    },
  );
}

async function stepServices(
  { config, env, directory, warn = () => {} }: MusicRun,
  tasks: TaskStore,
): Promise<StepServices> {
  const [{ musicConnector }, tracks] = await Promise.all([import("../connect-music.ts"), localTrackStore(directory)]);
  return {
    config,
    catalog,
    tasks,
    tracks,
    ledger: processLedger,
    leaseMs,
    cancelGraceMs,
    now: Date.now,
    telemetry: { info() {}, attempt() {}, count() {}, warn: (message) => warn(message) },
    connect: musicConnector({ config, keys: async () => env, env, warn }),
    fetchImage: async ({ uri, contentType, bytes }) => ({ path: fileURLToPath(uri), contentType, bytes }),
  };
}

async function runToEnd(task: TaskRow, services: StepServices, signal?: AbortSignal): Promise<TaskRow> {
  const cancel = (): Promise<TaskRow> => changeTask(task, (row) => cancelled(row, services), services);
  if (signal?.aborted) return cancel();
  using _listener = signal && addAbortListener(signal, cancel);
  for (;;) {
    const step = await stepTask(task.taskId, services);
    if (step.next === "done") return (await services.tasks.get(task.taskId)) ?? task;
    if (step.next === "poll") await sleep(step.waitSeconds * 1000, undefined, { signal }).catch(cancel);
  }
}
