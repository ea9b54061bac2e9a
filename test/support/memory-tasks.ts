import type { TaskStore } from "@mediabus/core/music/ports";
import type { SessionRow, TaskRow } from "@mediabus/core/music/task-row";
import { memoryTable } from "@mediabus/core/storage/memory-table";

/** Tasks for one process, with the same rules as the real table. */
export function memoryTasks(): TaskStore & { rows: Map<string, TaskRow> } {
  const tasks = memoryTable<TaskRow, string>(String, ({ taskId }) => taskId);
  const locks = new Map<string, SessionRow>();
  return {
    ...tasks,
    getSession: async (id) => locks.get(id),
    async createInSession(task, previous, next) {
      if (tasks.rows.has(task.taskId) || locks.get(next.taskId)?.revision !== previous?.revision) return false;
      tasks.rows.set(task.taskId, task);
      locks.set(next.taskId, next);
      return true;
    },
  };
}
