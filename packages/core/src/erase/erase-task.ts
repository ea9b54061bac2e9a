import type { Catalog } from "../catalog.ts";
import { readSession, sessionOf } from "../music/admit.ts";
import type { TaskStore } from "../music/ports.ts";
import { changeTask, type TaskRow } from "../music/task-row.ts";
import { cancelled } from "../music/transitions.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import type { ResultStore } from "../storage/results.ts";
import { taskEventsFolder } from "../webhooks/kept-event.ts";
import { keyIn } from "./inbox-files.ts";
import { releaseUpload } from "./shared-uploads.ts";
import { type EraserServices, eraseFolder, type Removed } from "./stores.ts";

export interface EraseTaskServices extends EraserServices {
  tasks: TaskStore;
  results: ResultStore;
  catalog: Catalog;
}

/** Leaves a blank row, by which a step in flight learns to drop its track, and a vendor's job is still stopped. */
export async function eraseTask(known: TaskRow, services: EraseTaskServices): Promise<Removed> {
  const { eraser, inbox, results } = services;
  const task = await changeTask(known, (row) => (row.erasedAt ? undefined : stopped(row, services)), services);
  const { images } = task.request;
  await mapFewAtOnce(
    images,
    ({ uri, versionId }): Promise<unknown> =>
      uri.startsWith(results.uriOf("work/"))
        ? eraser.result(keyIn(results, uri))
        : releaseUpload({ key: keyIn(inbox, uri), versionId }, [task.taskId], eraser),
  );
  const tracks = await eraseFolder(`tracks/${task.taskId}`, eraser);
  await eraseFolder(taskEventsFolder(task.taskId), eraser);
  const { lock } = await readSession(sessionOf(task), services.tasks);
  const holdsLock = lock?.holder === task.taskId;
  if (holdsLock) await eraser.lock(lock);

  const blank = { erasing: undefined, sessionKey: undefined, tenant: undefined, request: { prompt: "", images: [] } };
  await changeTask(task, (row) => (row.erasing ? { ...row, ...blank } : undefined), services);
  return { objects: images.length + tracks, rows: Number(holdsLock) };
}

/** Names each field that it keeps, so that a new one is dropped by default. */
function stopped(row: TaskRow, services: EraseTaskServices): TaskRow {
  const { formatVersion, revision, taskId, ttl, createdAt, deadlineAt, expiresAt, sessionKey, tenant } = row;
  const { model, sent, owed } = cancelled(row, services) ?? row;
  return {
    ...{ formatVersion, revision, taskId, ttl, createdAt, deadlineAt, expiresAt, sessionKey, tenant, model, sent },
    erasedAt: services.now(),
    erasing: true,
    state: "cancelled",
    context: { metadata: "{}" },
    request: { prompt: "", images: row.request.images },
    owed: owed.filter(({ type }) => type !== "event"),
    candidates: [],
    applied: {},
    warnings: [],
    ignoredOverrides: [],
    normalization: {},
    attempts: [],
    tracks: [],
    deliveryRequests: [],
  };
}
