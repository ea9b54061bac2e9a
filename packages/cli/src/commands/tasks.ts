import type { TaskState } from "@mediabus/core/events/music-task";
import type { Invocation } from "../invocation.ts";
import { consoleLinks } from "../stack/console-links.ts";
import { commandFor, connectStack, type StackFlags } from "../stack/find.ts";
import { filterOf, type ListFlags } from "../stack/list-filter.ts";
import { saveTracks } from "../stack/save-tracks.ts";
import { fields } from "../terminal/view.ts";
import { taskListView, taskView } from "../views/tasks.ts";

export async function listTasks(flags: ListFlags & { state?: TaskState }, { terminal }: Invocation): Promise<void> {
  const page = await (await connectStack(flags)).tasks.list({ ...filterOf(flags), state: flags.state });
  terminal.print(page, taskListView(page, commandFor(flags, "music generate --prompt TEXT --session KEY")));
}

export async function showTask(
  taskId: string,
  flags: StackFlags & { output?: string },
  { terminal }: Invocation,
): Promise<void> {
  const mediabus = await connectStack(flags);
  const task = await mediabus.tasks.get(taskId);
  const links = consoleLinks(mediabus.coordinates, taskId);
  const saved = flags.output ? await saveTracks(mediabus, task, flags.output) : [];
  const footer = [...fields({ Execution: links.execution, Row: links.row }), ...saved];
  terminal.print({ ...task, links }, [...taskView(task), ...(footer.length > 0 ? ["", ...footer] : [])]);
}

export async function cancelTask(taskId: string, flags: StackFlags, { terminal }: Invocation): Promise<void> {
  const task = await (await connectStack(flags)).tasks.cancel(taskId);
  if (task.state !== "cancelled") terminal.warn(`The task had already ${task.state}, so there was nothing to cancel.`);
  terminal.print(task, taskView(task));
}
