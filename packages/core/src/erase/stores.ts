import type { Inbox } from "../intake/inbox.ts";
import type { Remover } from "../message/services.ts";
import type { SessionRow } from "../music/task-row.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import type { Memo } from "../storage/memos.ts";

/** The rest of what erasing needs from the stores. */
export interface Eraser extends Remover {
  /** One version in the inbox or, with none named, all of them. */
  upload(key: string, versionId: string | undefined): Promise<void>;
  /** Unless it has changed since it was read. */
  lock(lock: SessionRow): Promise<void>;
  /** The first keys in the inbox that start so, from at most `limit` versions. */
  uploadKeys(prefix: string, limit: number): Promise<string[]>;
  resultKeys(prefix: string): Promise<string[]>;
  /** The memos of the first release that expire at this second. */
  earlyMemos(ttl: number): Promise<Memo[]>;
}

export interface EraserServices {
  eraser: Eraser;
  inbox: Inbox;
  now(): number;
}

export interface Removed {
  objects: number;
  rows: number;
}

/** Gives the number of objects. */
export async function eraseFolder(folder: string, eraser: Pick<Eraser, "result" | "resultKeys">): Promise<number> {
  return (await mapFewAtOnce(await eraser.resultKeys(`${folder}/`), (key) => eraser.result(key))).length;
}
