import { TaskState } from "../events/music-task.ts";
import { findRows, type Page, type Partitions, type ReadIndex } from "../storage/listing.ts";
import type { ListTasksArguments } from "./arguments.ts";
import type { TaskRow, TaskTable } from "./task-row.ts";

export interface ListServices {
  tasks: TaskTable;
  taskIndex: ReadIndex;
}

/** With `whileErasing`, a task counts until the last of it has gone. */
export function findTasks(
  query: ListTasksArguments & { whileErasing?: boolean },
  { tasks, taskIndex }: ListServices,
): Promise<Page<TaskRow>> {
  const { state, tenant, whileErasing } = query;
  return findRows(partitionsOf(query), query, taskIndex, async (taskId) => {
    const row = await tasks.get(taskId);
    if (!row || (state && row.state !== state) || (tenant && row.tenant !== tenant)) return undefined;
    return !row.erasedAt || (whileErasing && row.erasing) ? row : undefined;
  });
}

function partitionsOf({ state, tenant, sessionKey }: ListTasksArguments): Partitions {
  if (sessionKey) return { attribute: "sessionKey", values: [sessionKey.toWellFormed()] };
  if (tenant) return { attribute: "tenant", values: [tenant] };
  return { attribute: "state", values: state ? [state] : TaskState.options };
}

export async function findTask(taskId: string, tasks: TaskTable): Promise<TaskRow | undefined> {
  // The table holds other rows too, under keys of another form.
  return /^\w{1,200}$/.test(taskId) ? tasks.get(taskId) : undefined;
}
