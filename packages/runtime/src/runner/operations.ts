import type { ChainEnvironment } from "@mediabus/core/chain/entry";
import { keysSetIn } from "@mediabus/core/keys";
import { isOwn } from "@mediabus/core/operations/confine";
import { eraseOperations } from "@mediabus/core/operations/erase";
import { messageOperations } from "@mediabus/core/operations/messages";
import type { ServedOperations } from "@mediabus/core/operations/table";
import { taskOperations } from "@mediabus/core/operations/tasks";
import { usageOperations } from "@mediabus/core/operations/usage";
import { webhookOperations } from "@mediabus/core/operations/webhooks";
import { tenantKeyOf } from "@mediabus/core/tenant";
import { catalog } from "../catalog.ts";
import { checkUrl } from "../download/guard.ts";
import { inboxImageSource } from "../image-source.ts";
import type { Arrivals } from "./arrivals.ts";
import type { DataFolder } from "./data-folder.ts";
import type { MessageRunner } from "./messages.ts";
import type { TaskRunner } from "./music.ts";
import type { Setting } from "./setting.ts";
import type { WebhookRunner } from "./webhooks.ts";

interface Parts {
  messages: MessageRunner;
  tasks: TaskRunner;
  webhooks: WebhookRunner;
  arrivals: Arrivals;
  uploadLinks: { withdrawAll(tenant: string): void };
  environment: ChainEnvironment;
}

/** The table of operations, on a data folder. */
export function servedOperations(folder: DataFolder, { config, env, store }: Setting, parts: Parts): ServedOperations {
  const { tables, objects, disk } = folder;
  const { services } = parts.messages;
  const indexes = { messageIndex: tables.messages.readIndex, taskIndex: tables.tasks.readIndex };
  const { erase } = eraseOperations({ ...services, ...folder, ...indexes, catalog });
  return {
    ...messageOperations({ ...services, ...indexes, environment: parts.environment }),
    ...usageOperations(folder.ledger, (tenant) => objects.bytesOf(tenantKeyOf(tenant))),
    ...taskOperations({
      ...{ ...parts.tasks.steps, ...indexes, tasks: folder.tasks, keyNames: keysSetIn(env) },
      images: inboxImageSource(config, env, store),
      waitForEnd: async (task) => task,
    }),
    ...webhookOperations({
      webhooks: parts.webhooks.table,
      checkUrl: async (url) => checkUrl(url, config.media.urls.allowHosts),
      now: Date.now,
    }),
    erase: (target, caller) =>
      disk.withReserve(async () => {
        // A repeat's files are known to be its message's only once ingest has seen it.
        await parts.arrivals.settled();
        if (target.tenant && isOwn(target, caller)) parts.uploadLinks.withdrawAll(target.tenant);
        return erase(target, caller).finally(folder.purge);
      }),
  };
}
