import type { EraseArguments, Erased } from "../api/erase-operation.ts";
import { type EraseMessageServices, eraseMessage, stopMessage } from "../erase/erase-message.ts";
import { type EraseTaskServices, eraseTask } from "../erase/erase-task.ts";
import type { Removed } from "../erase/stores.ts";
import { sendingWays, sentFilesFolder } from "../intake/sent-files.ts";
import { type FindServices, findMessage, findMessages } from "../message/find.ts";
import type { MessageRow } from "../message/message-row.ts";
import { findTask, findTasks, type ListServices } from "../music/list-tasks.ts";
import type { TaskRow } from "../music/task-row.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import type { Page } from "../storage/listing.ts";
import { isOwn } from "./confine.ts";
import type { Caller, Operations } from "./table.ts";

type EraseServices = EraseMessageServices & EraseTaskServices & FindServices & ListServices;

/** One call takes on this many messages and as many tasks, and begins on no more once its time is up. */
const limit = 25;
const callMs = 20_000;

export function eraseOperations(services: EraseServices): Operations<"erase"> {
  return {
    async erase(target, caller) {
      const details = await erase(target, caller, services);
      const { messages, tasks } = details.counts;
      const next = details.done ? "Nothing more was found." : "There is more: call erase again.";
      return { text: `Messages erased: ${messages}. Music tasks erased: ${tasks}. ${next}`, details };
    },
  };
}

async function erase(target: EraseArguments, caller: Caller, services: EraseServices): Promise<Erased> {
  const endsAt = services.now() + callMs;
  const counts = { messages: 0, tasks: 0, objects: 0, rows: 0 };
  const { tenant = caller.tenant } = target;
  if (!isOwn({ tenant }, caller)) return { done: true, counts };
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
  { messageId, taskId, sessionKey, tenant }: EraseArguments,
  services: EraseServices,
): Promise<[Page<MessageRow>, Page<TaskRow>]> {
  const none = { rows: [] };
  const only = <Row extends MessageRow | TaskRow>(row: Row | undefined): Page<Row> =>
    row && (!row.erasedAt || row.erasing) && isOwn(row, { tenant }) ? { rows: [row] } : none;
  if (messageId) return [only(await findMessage(messageId, services)), none];
  if (taskId) return [none, only(await findTask(taskId, services.tasks))];
  const query = { sessionKey, tenant, limit, whileErasing: true };
  return Promise.all([findMessages(query, services), findTasks(query, services)]);
}
