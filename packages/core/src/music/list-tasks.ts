import type { MusicTask } from "../events/music-task.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import type { TaskList } from "./answers.ts";
import type { ListTasksArguments } from "./arguments.ts";
import { type TaskTable, viewOf } from "./task-row.ts";

export interface ListServices {
  tasks: TaskTable;
  /**
   * A page of ids, newest first, each with the cursor that goes on after it. It comes from indexes that may lag, and
   * may hold tasks in other states. Throws a `Failure` for a cursor that it did not give.
   */
  recentTasks(query: ListTasksArguments): Promise<{ entries: { taskId: string; cursor: string }[]; cursor?: string }>;
}

/** Reads on until the page is full, since only a task's row can say whether it belongs. */
export async function listTasks(query: ListTasksArguments, services: ListServices): Promise<TaskList> {
  const found: { task: MusicTask; cursor: string }[] = [];
  let { cursor } = query;
  do {
    const page = await services.recentTasks({ ...query, cursor });
    const rows = await mapFewAtOnce(page.entries, ({ taskId }) => services.tasks.get(taskId));
    for (const [index, entry] of page.entries.entries()) {
      const row = rows[index];
      if (row && row.state === (query.state ?? row.state)) found.push({ task: viewOf(row), cursor: entry.cursor });
    }
    cursor = page.cursor;
  } while (cursor && found.length < query.limit);
  const kept = found.slice(0, query.limit);
  return { tasks: kept.map(({ task }) => task), cursor: kept.length < found.length ? kept.at(-1)?.cursor : cursor };
}
