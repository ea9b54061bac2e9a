import { addAbortListener } from "node:events";
import { fileURLToPath } from "node:url";
import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { keysSetIn } from "@mediabus/core/keys";
import { parseCall } from "@mediabus/core/music/call";
import { changeTask, type TaskRow } from "@mediabus/core/music/task-row";
import { musicGenerate } from "@mediabus/core/music/tool";
import { cancelled } from "@mediabus/core/music/transitions";
import { catalog } from "../catalog.ts";
import { keepSweeping, type Setting } from "../runner/setting.ts";
import { localImageSource, localTrackStore } from "./music-files.ts";
import { type Here, settingOf } from "./setting.ts";

interface MusicRun extends Here {
  arguments: Record<string, unknown>;
  /** Where the tracks go. It is made if need be, and no file in it is overwritten. */
  directory: string;
  /** Cancels the task, and stops its job at a vendor. */
  signal?: AbortSignal;
}

/** Someone waits at a terminal for a cancel. Renewals are what notice it, and in memory they cost nothing. */
const timing = { leaseMs: 600, cancelGraceMs: 10_000 };

/** `music_generate` with no session, on the runner with no folder. */
export async function generateMusicHere(run: MusicRun): Promise<ApiAnswer> {
  const { config, env } = run;
  await using downloads = new AsyncDisposableStack();
  const setting = settingOf(run);
  return await musicGenerate(
    parseCall(run.arguments),
    {},
    {
      ...{ config, catalog, tasks: setting.store.tasks, now: Date.now, keyNames: keysSetIn(env) },
      images: localImageSource(config, env, downloads),
      waitForEnd: (task) => runToEnd(task, run, setting),
    },
  );
}

async function runToEnd(task: TaskRow, { directory, signal }: MusicRun, setting: Setting): Promise<TaskRow> {
  // Only now, so that listing the providers loads no vendor's code and makes no folder.
  const [{ runTasks }, tracks] = await Promise.all([import("../runner/music.ts"), localTrackStore(directory)]);
  const { steps, execute, sweep } = runTasks(setting, {
    ...timing,
    tracks,
    fetchImage: async ({ uri, contentType, bytes }) => ({ path: fileURLToPath(uri), contentType, bytes }),
  });
  const cancel = (): Promise<TaskRow> => changeTask(task, (row) => cancelled(row, steps), steps);
  if (signal?.aborted) return cancel();
  using _listener = signal && addAbortListener(signal, cancel);
  using _sweeper = keepSweeping(setting.telemetry, sweep);
  await execute(task.taskId);
  return (await steps.tasks.get(task.taskId)) ?? task;
}
