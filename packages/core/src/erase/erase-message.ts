import * as z from "zod";
import { messageIdOf } from "../ids.ts";
import { namedNoteKey } from "../intake/pin-version.ts";
import type { JobRow } from "../message/job-row.ts";
import { erasedMessage, erasingMessage, updateMessage } from "../message/lifecycle.ts";
import { isManifest, type MessageRow, resultsFolder } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { stash, unstashIfKept } from "../storage/results.ts";
import { revise } from "../storage/table.ts";
import { InboxFile, inboxFilesOf } from "./inbox-files.ts";
import { releaseUpload } from "./shared-uploads.ts";
import { type Eraser, type EraserServices, eraseFolder, type Removed } from "./stores.ts";

// Whatever points to something goes only after that thing, so a repeat can take up an erasure wherever it broke off.

export type EraseMessageServices = EraserServices & Pick<MessageServices, "config" | "messages" | "jobs" | "results">;

/**
 * Stops a message, and writes down which versions in the inbox are its own. That is settled before any is deleted:
 * afterwards the same path could mean another sender's version.
 */
export async function stopMessage(known: MessageRow, services: EraseMessageServices): Promise<MessageRow> {
  const { messageId } = known;
  const stop = await updateMessage(
    messageId,
    known,
    (row) => (row && !row.erasedAt ? erasingMessage(row, services) : undefined),
    services,
  );
  const { before, after } = await updateMessage(
    messageId,
    stop.after ?? stop.before,
    async (row) => {
      if (!row?.erasing || row.erasing.files) return undefined;
      const files = await stash(services.results, resultsFolder(messageId), await inboxFilesOf(row, services));
      return { ...row, erasing: { files } };
    },
    services,
  );
  return after ?? before ?? known;
}

/** Removes all of a stopped message, and leaves a blank row that keeps it from coming back. */
export async function eraseMessage(stopped: MessageRow, services: EraseMessageServices): Promise<Removed> {
  const { messageId, erasing } = stopped;
  const { eraser, inbox, messages, results } = services;
  const files = (erasing?.files && (await unstashIfKept(results, erasing.files, z.array(InboxFile)))) ?? [];
  const manifests = files.filter(isManifest).map(({ key }) => key);
  const erased = await mapFewAtOnce(files, async ({ key, versionId }) => {
    // Once an object with an idempotency key is gone, its notification leads to this id.
    const plainId = messageIdOf(inbox.bucket, key, versionId);
    if (plainId !== messageId && /^(uploads|messages)\//.test(key)) {
      await messages.swap(undefined, revise(erasedMessage(plainId, services)));
    }
    if (!(await releaseUpload({ key, versionId }, manifests, eraser))) return [];
    if (key.startsWith("attachments/")) await eraser.result(namedNoteKey(key, versionId));
    return key;
  });

  const jobs = await services.jobs.list(messageId);
  const memoKeys = await memoKeysOf(jobs, eraser);
  await mapFewAtOnce(memoKeys, (memoKey) => eraser.memo(memoKey));
  await mapFewAtOnce(jobs, (job) => eraser.job(job));
  const outputs =
    (await eraseFolder(`work/${messageId}`, eraser)) + (await eraseFolder(resultsFolder(messageId), eraser));

  await updateMessage(messageId, stopped, (row) => (row?.erasing ? erasedMessage(messageId, services) : row), services);
  return { objects: erased.flat().length + outputs, rows: jobs.length + memoKeys.length };
}

/** A job of the first release does not name its memo, but the two have the same expiry and the same reading. */
async function memoKeysOf(jobs: JobRow[], eraser: Eraser): Promise<string[]> {
  const unnamed = jobs.filter(({ memoKey, reading }) => reading && !memoKey);
  const readings = new Set(unnamed.map(({ reading }) => JSON.stringify(reading)));
  const early = await mapFewAtOnce([...new Set(unnamed.map(({ ttl }) => ttl))], (ttl) => eraser.earlyMemos(ttl));
  const theirs = early.flat().filter((memo) => memo.kind === "reuse" && readings.has(JSON.stringify(memo.reading)));
  return [...new Set([...jobs, ...theirs].flatMap(({ memoKey }) => memoKey ?? []))];
}
