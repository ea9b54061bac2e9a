import { stableId } from "../ids.ts";
import { isNamedUpload } from "../intake/sent-files.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import type { ResultStore } from "../storage/results.ts";
import type { Eraser } from "./stores.ts";

// Many messages and tasks may name one upload over HTTP. Each leaves a note, and the upload goes with the last note.

const notesOf = (key: string): string => `results/named/${stableId(key)}/`;

/** `user` is a manifest's key, or a task's id. */
export async function noteUses(keys: string[], user: string, results: ResultStore): Promise<void> {
  await mapFewAtOnce(keys.filter(isNamedUpload), (key) =>
    results.put(notesOf(key) + stableId(user), "{}", "application/json"),
  );
}

/** Erases a file of these users in the inbox, unless another still names it. Gives whether it did. */
export async function releaseUpload(
  { key, versionId }: { key: string; versionId?: string },
  users: string[],
  eraser: Eraser,
): Promise<boolean> {
  if (isNamedUpload(key)) {
    await mapFewAtOnce(users, (user) => eraser.result(notesOf(key) + stableId(user)));
    if ((await eraser.resultKeys(notesOf(key))).length > 0) return false;
  }
  await eraser.upload(key, versionId);
  return true;
}
