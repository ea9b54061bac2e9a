import { type Operation, parseArguments } from "../api/envelope.ts";
import { EraseArguments, type Erased } from "../api/erase-operation.ts";
import { Failure } from "../failure.ts";
import { sendingWays, sentFilesFolder } from "../intake/sent-files.ts";
import { type FindServices, findMessages } from "../message/find.ts";
import type { MessageRow } from "../message/message-row.ts";
import { findTasks, type ListServices } from "../music/list-tasks.ts";
import type { TaskRow } from "../music/task-row.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import type { Page } from "../storage/listing.ts";
import { Tenant } from "../tenant.ts";
import { type EraseMessageServices, eraseMessage, stopMessage } from "./erase-message.ts";
import { type EraseTaskServices, eraseTask } from "./erase-task.ts";
import type { Removed } from "./stores.ts";

type EraseServices = EraseMessageServices & EraseTaskServices & FindServices & ListServices;

/** One call takes on this many messages and as many tasks, and begins on no more once its time is up. */
const limit = 25;
const callMs = 20_000;

export function eraseOperations(services: EraseServices): Record<string, Operation> {
  return {
    async erase(request) {
      const caller = Tenant.optional().safeParse(request.context.tenant);
      if (!caller.success) throw new Failure("badRequest", "context.tenant must be text of 1 to 128 characters.");
      const details = await erase(parseArguments(EraseArguments, request), caller.data, services);
      const { messages, tasks } = details.counts;
      const next = details.done ? "Nothing more was found." : "There is more: call erase again.";
      return { text: `Messages erased: ${messages}. Music tasks erased: ${tasks}. ${next}`, details };
    },
  };
}

async function erase(target: EraseArguments, caller: string | undefined, services: EraseServices): Promise<Erased> {
  const endsAt = services.now() + callMs;
  const counts = { messages: 0, tasks: 0, objects: 0, rows: 0 };
  const { tenant = caller } = target;
  if (caller && tenant !== caller) return { done: true, counts };
  const [messages, tasks] = await findTargets({ ...target, tenant }, services);
  const eraseEach = <Row>(kind: "messages" | "tasks", found: Row[], remove: (row: Row) => Promise<Removed>) =>
    mapFewAtOnce(found, async (row) => {
      if (counts[kind] > 0 && services.now() >= endsAt) return;
      const { objects, rows } = await remove(row);
      counts[kind] += 1;
      counts.objects += objects;
      counts.rows += rows;
    });
  // All are stopped first, since two of them may name the same file.
  const stopped = await mapFewAtOnce(messages.rows, (row) => stopMessage(row, services));
  await eraseEach("tasks", tasks.rows, (row) => eraseTask(row, services));
  await eraseEach("messages", stopped, (row) => eraseMessage(row, services));
  const isPageDone = counts.messages === messages.rows.length && counts.tasks === tasks.rows.length;
  if (!isPageDone || messages.cursor || tasks.cursor) return { done: false, counts };

  const strays = target.tenant ? await eraseSentFiles(target.tenant, services) : 0;
  return { done: strays === 0, counts: { ...counts, objects: counts.objects + strays } };
}

/** Those that are left were uploaded and never named. Gives how many this call took on. */
async function eraseSentFiles(tenant: string, { eraser }: EraseServices): Promise<number> {
  const keys = await Promise.all(sendingWays.map((way) => eraser.uploadKeys(sentFilesFolder(way, tenant), limit)));
  return (await mapFewAtOnce(keys.flat(), (key) => eraser.upload(key, undefined))).length;
}

async function findTargets(
  { messageId, sessionKey, tenant }: EraseArguments,
  services: EraseServices,
): Promise<[Page<MessageRow>, Page<TaskRow>]> {
  const none = { rows: [] };
  if (messageId) {
    const row = await services.messages.get(messageId);
    const isWanted = row && (!row.erasedAt || row.erasing) && (!tenant || row.tenant === tenant);
    return [isWanted ? { rows: [row] } : none, none];
  }
  const query = { sessionKey, tenant, limit, whileErasing: true };
  return Promise.all([findMessages(query, services), findTasks(query, services)]);
}
