import type { ExecutionStatus, Executions } from "./ports.ts";
import type { TaskRow } from "./task-row.ts";

// A state machine keeps a name for 90 days, which is longer than a task's row lasts. So a reused `requestId` makes a
// task whose name is taken by its predecessor's execution. Such a task has a spare name, which its age makes its own.

type Task = Pick<TaskRow, "taskId" | "createdAt">;

/** May be repeated: a task has one execution for each `name`. */
export async function startExecution(name: string, task: Task, executions: Executions): Promise<void> {
  if ((await executions.start(name, task.taskId)) === "started") return;
  if ((await executions.statusOf(name, task.createdAt)) !== "earlier") return;
  await executions.start(spareName(name, task), task.taskId);
}

/** The status of the execution that is to take this task to its end. */
export async function executionStatus(task: Task, executions: Executions): Promise<ExecutionStatus> {
  // Also where the first name is unknown, since it may have been forgotten after the spare one was started.
  for (const name of [task.taskId, spareName(task.taskId, task)]) {
    const status = await executions.statusOf(name, task.createdAt);
    if (status !== "earlier" && status !== "unknown") return status;
  }
  return "unknown";
}

function spareName(name: string, { createdAt }: Task): string {
  return `${name}-${Date.parse(createdAt)}`;
}
