import { setTimeout as sleep } from "node:timers/promises";
import { isActive } from "@mediabus/core/events/music-task";
import type { ImageSource } from "@mediabus/core/music/reference-images";
import type { TaskRow } from "@mediabus/core/music/task-row";
import { type TaskOperations, taskOperations } from "@mediabus/core/operations/tasks";
import { catalog } from "@mediabus/runtime/catalog";
import { deployedConfig, setting } from "../aws/settings.ts";
import { taskIndex, taskStore } from "./task-table.ts";

const config = deployedConfig();

/** Kept back from an inline call's wait, so that it can still answer with its task. */
const wrapUpMs = 5000;

/** For one invocation, which is stopped at `endsAt`. */
export function musicOperations(endsAt: number): TaskOperations {
  const images = async (): Promise<ImageSource> => (await import("./image-source.ts")).awsImageSource(config);
  return taskOperations({
    config,
    catalog,
    keyNames: new Set(setting("KEY_NAMES")),
    tasks: taskStore,
    taskIndex,
    now: () => Date.now(),
    images: {
      fromPath: async (path) => (await images()).fromPath(path),
      fromUrl: async (url) => (await images()).fromUrl(url),
    },
    waitForEnd: (task) => waitForEnd(task, endsAt - wrapUpMs),
  });
}

async function waitForEnd(admitted: TaskRow, until: number): Promise<TaskRow> {
  let task = admitted;
  for (let waitMs = 50; isActive(task) && Date.now() < until; waitMs = Math.min(waitMs * 1.2, 1000)) {
    await sleep(waitMs);
    task = (await taskStore.get(task.taskId)) ?? task;
  }
  return task;
}
