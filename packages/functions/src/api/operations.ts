import { setTimeout as sleep } from "node:timers/promises";
import type { ChainEnvironment } from "@mediabus/core/chain/entry";
import { isActive } from "@mediabus/core/events/music-task";
import type { ImageSource } from "@mediabus/core/music/reference-images";
import type { TaskRow } from "@mediabus/core/music/task-row";
import { eraseOperations } from "@mediabus/core/operations/erase";
import { messageOperations } from "@mediabus/core/operations/messages";
import type { ServedOperations } from "@mediabus/core/operations/table";
import { taskOperations } from "@mediabus/core/operations/tasks";
import { usageOperations } from "@mediabus/core/operations/usage";
import { webhookOperations } from "@mediabus/core/operations/webhooks";
import { catalog } from "@mediabus/runtime/catalog";
import { setting } from "../aws/settings.ts";
import { eraser } from "../erase/eraser.ts";
import { inbox } from "../messages/inbox.ts";
import { messageIndex } from "../messages/message-table.ts";
import { messageServices } from "../messages/services.ts";
import { taskIndex, taskStore as tasks } from "../music/task-table.ts";
import { webhookTable } from "../webhooks/webhook-table.ts";

/** Kept back from an inline call's wait, so that it can still answer with its task. */
const wrapUpMs = 5000;

/** A plan knows which keys the workers have, but not which programs were added to their image. */
export const environment: ChainEnvironment = { catalog, keyNames: new Set(setting("KEY_NAMES")), clis: [] };

const services = { ...messageServices, ...environment, environment, messageIndex, tasks, taskIndex, inbox, eraser };

const loadImages = async (): Promise<ImageSource> =>
  (await import("@mediabus/runtime/image-source")).inboxImageSource(services.config, process.env, services);
const images: ImageSource = {
  fromPath: async (path) => (await loadImages()).fromPath(path),
  fromUrl: async (url) => (await loadImages()).fromUrl(url),
};

async function checkUrl(url: URL): Promise<void> {
  (await import("@mediabus/runtime/download/guard")).checkUrl(url, services.config.media.urls.allowHosts);
}

/** Those that the `api` and `http` functions have alike, for an invocation that is stopped at `endsAt`. */
export function operationsUntil(endsAt: number): ServedOperations {
  return {
    ...messageOperations(services),
    ...taskOperations({ ...services, images, waitForEnd: (task) => waitForEnd(task, endsAt - wrapUpMs) }),
    ...eraseOperations(services),
    ...usageOperations(services.ledger),
    ...webhookOperations({
      webhooks: setting("WEBHOOKS_QUEUE_URL") ? webhookTable : undefined,
      checkUrl,
      now: Date.now,
    }),
  };
}

async function waitForEnd(admitted: TaskRow, until: number): Promise<TaskRow> {
  let task = admitted;
  for (let waitMs = 50; isActive(task) && Date.now() < until; waitMs = Math.min(waitMs * 1.2, 1000)) {
    await sleep(waitMs);
    task = (await tasks.get(task.taskId)) ?? task;
  }
  return task;
}
