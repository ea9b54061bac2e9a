import { randomUUID } from "node:crypto";
import { type ApiAnswer, type Operation, parseArguments } from "../api/envelope.ts";
import { isActive, type MusicTask } from "../events/music-task.ts";
import { Failure } from "../failure.ts";
import { readSession, sessionOf } from "./admit.ts";
import type { SessionHint } from "./answers.ts";
import { ListTasksArguments, ReportDeliveryArguments, TaskArguments } from "./arguments.ts";
import { parseContext } from "./call.ts";
import { deliveryReported } from "./delivery.ts";
import { type ListServices, listTasks } from "./list-tasks.ts";
import { changeTask, type TaskRow, type TaskTable, viewOf } from "./task-row.ts";
import { hintText, taskListText, taskText } from "./texts.ts";
import { musicGenerate, type ToolServices } from "./tool.ts";
import { cancelled } from "./transitions.ts";

export function taskOperations(services: ToolServices & ListServices): Record<string, Operation> {
  const { tasks } = services;
  return {
    music_generate: (request) => musicGenerate(request, services),
    async get_task(request) {
      return answer(await requireTask(parseArguments(TaskArguments, request).taskId, tasks));
    },
    async cancel_task(request) {
      const known = await requireTask(parseArguments(TaskArguments, request).taskId, tasks);
      const task = await changeTask(known, (row) => cancelled(row, services), services);
      return answer(task, task.state === "cancelled" ? "" : "The task had already ended.\n");
    },
    async list_tasks(request) {
      const details = await listTasks(parseArguments(ListTasksArguments, request), services);
      return { text: taskListText(details.tasks), details };
    },
    async session_hint(request) {
      const sessionKey = sessionOf(parseContext(request));
      if (!sessionKey) throw new Failure("badRequest", "session_hint needs context.sessionKey.");
      const { latest } = await readSession(sessionKey, tasks);
      if (!latest || !isActive(latest)) return { text: "", details: { active: false } satisfies SessionHint };
      const hint = hintText(viewOf(latest));
      return { text: hint, details: { active: true, hint, taskId: latest.taskId } satisfies SessionHint };
    },
    async report_delivery(request) {
      const { taskId, outcome } = parseArguments(ReportDeliveryArguments, request);
      const reportId = request.requestId ?? randomUUID();
      const known = await requireTask(taskId, tasks);
      const task = await changeTask(known, (row) => deliveryReported(row, outcome, reportId), services);
      const text = task.delivery ? `Delivery is now ${task.delivery}.` : "The task has no tracks to deliver.";
      return { text, details: viewOf(task) };
    },
  };
}

async function requireTask(taskId: string, tasks: TaskTable): Promise<TaskRow> {
  // The table holds other rows too, under keys of another form.
  const task = /^\w+$/.test(taskId) ? await tasks.get(taskId) : undefined;
  if (!task || task.erasedAt)
    throw new Failure("notFound", "There is no such task, or it has expired. List the tasks to find its id.");
  return task;
}

function answer(row: TaskRow, preface = ""): ApiAnswer<MusicTask> {
  const task = viewOf(row);
  return { text: preface + taskText(task), details: task };
}
