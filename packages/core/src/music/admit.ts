import { isActive } from "../events/music-task.ts";
import { Failure } from "../failure.ts";
import { stableId } from "../ids.ts";
import { revise } from "../storage/table.ts";
import type { TaskStore } from "./ports.ts";
import type { SessionRow, TaskRow } from "./task-row.ts";

/** Two reads can straddle a transaction, and see its lock before its task. */
const commitSpreadMs = 5000;
const maxRounds = 50;

/**
 * Gives the task that has this id already, or else the session's active one, or else stores a new one. `prepare` runs
 * at most once, and only for a new task.
 */
export async function admit(
  taskId: string,
  sessionKey: string | undefined,
  { tasks, now }: { tasks: TaskStore; now(): number },
  prepare: () => Promise<TaskRow>,
): Promise<TaskRow> {
  let task: TaskRow | undefined;
  for (let round = 0; round < maxRounds; round++) {
    const [same, session] = await Promise.all([tasks.get(taskId), readSession(sessionKey, tasks)]);
    if (same) return same;
    const { lock, latest } = session;
    if (latest && isActive(latest)) return latest;
    if (lock && !latest && now() - Date.parse(lock.takenAt) < commitSpreadMs) continue;
    task ??= await prepare();
    const creation = sessionKey
      ? tasks.createInSession(task, lock, lockOf(sessionKey, task, now()))
      : tasks.swap(undefined, task);
    if (await creation) return task;
  }
  throw new Failure("unavailable", "The session is too busy to take a task. Try again in a moment.");
}

/** Tells one tenant's session from another's of the same name. */
export function sessionOf({ tenant, sessionKey }: { tenant?: string; sessionKey?: string }): string | undefined {
  return sessionKey && tenant ? stableId("session", tenant, sessionKey) : sessionKey;
}

export async function readSession(
  sessionKey: string | undefined,
  tasks: TaskStore,
): Promise<{ lock?: SessionRow; latest?: TaskRow }> {
  const lock = sessionKey ? await tasks.getSession(lockIdOf(sessionKey)) : undefined;
  return { lock, latest: lock && (await tasks.get(lock.holder)) };
}

function lockIdOf(sessionKey: string): string {
  return `session#${stableId(sessionKey)}`;
}

function lockOf(sessionKey: string, { taskId, ttl }: TaskRow, now: number): SessionRow {
  const takenAt = new Date(now).toISOString();
  return revise<SessionRow>({ formatVersion: 1, taskId: lockIdOf(sessionKey), holder: taskId, takenAt, ttl });
}
