import { randomUUID } from "node:crypto";
import type { ApiAnswer } from "../api/envelope.ts";
import { isActive, type MusicTask } from "../events/music-task.ts";
import { Failure } from "../failure.ts";
import { readSession, sessionOf } from "../music/admit.ts";
import { AskedFor } from "../music/answers.ts";
import { deliveryReported } from "../music/delivery.ts";
import { findTask, findTasks, type ListServices } from "../music/list-tasks.ts";
import { changeTask, type TaskRow, type TaskTable, viewOf } from "../music/task-row.ts";
import { hintText, taskListText, taskText } from "../music/texts.ts";
import { musicGenerate, type ToolServices } from "../music/tool.ts";
import { cancelled } from "../music/transitions.ts";
import { confined, isOwn } from "./confine.ts";
import type { Caller, Operations } from "./table.ts";

type Names = "music_generate" | "get_task" | "cancel_task" | "list_tasks" | "session_hint" | "report_delivery";

export function taskOperations(services: ToolServices & ListServices): Operations<Names> {
  const { tasks } = services;
  return {
    music_generate: (input, caller) => musicGenerate(input, caller, services),
    async get_task({ taskId }, caller) {
      const row = await ownTask(taskId, caller, tasks);
      const { text, details } = answer(row);
      const isFruitless = row.state === "failed" || row.state === "cancelled";
      return { text, details: isFruitless ? { ...details, request: AskedFor.parse(row.request) } : details };
    },
    async cancel_task({ taskId }, caller) {
      const task = await changeTask(await ownTask(taskId, caller, tasks), (row) => cancelled(row, services), services);
      return answer(task, task.state === "cancelled" ? "" : "The task had already ended.\n");
    },
    async list_tasks(query, caller) {
      const { rows, cursor } = await findTasks(confined(query, caller), services);
      const details = { tasks: rows.map(viewOf), cursor };
      return { text: taskListText(details.tasks), details };
    },
    async session_hint(_input, caller) {
      const sessionKey = sessionOf(caller);
      if (!sessionKey) throw new Failure("badRequest", "session_hint needs context.sessionKey.");
      const { latest } = await readSession(sessionKey, tasks);
      if (!latest || !isActive(latest)) return { text: "", details: { active: false } };
      const hint = hintText(viewOf(latest));
      return { text: hint, details: { active: true, hint, taskId: latest.taskId } };
    },
    async report_delivery({ taskId, outcome }, caller) {
      const reportId = caller.requestId ?? randomUUID();
      const known = await ownTask(taskId, caller, tasks);
      const task = await changeTask(known, (row) => deliveryReported(row, outcome, reportId), services);
      const text = task.delivery ? `Delivery is now ${task.delivery}.` : "The task has no tracks to deliver.";
      return { text, details: viewOf(task) };
    },
  };
}

async function ownTask(taskId: string, caller: Caller, tasks: TaskTable): Promise<TaskRow> {
  const task = await findTask(taskId, tasks);
  if (!task || task.erasedAt || !isOwn(task, caller)) {
    throw new Failure("notFound", "There is no such task, or it has expired. List the tasks to find its id.");
  }
  return task;
}

function answer(row: TaskRow, preface = ""): ApiAnswer<MusicTask> {
  const task = viewOf(row);
  return { text: preface + taskText(task), details: task };
}
