import { keyIn } from "@mediabus/core/erase/inbox-files";
import type { Eraser } from "@mediabus/core/erase/stores";
import { inboxUri, resultUri } from "./buckets.ts";
import type { Objects } from "./objects.ts";
import { idOfJob, type Tables } from "./tables.ts";

export function eraserOf({ jobs, memos, sessions }: Tables, objects: Objects): Eraser {
  const keysOf = (uriOf: (key: string) => string, prefix: string): string[] =>
    objects.startingWith(uriOf(prefix)).map(({ uri }) => keyIn({ uriOf }, uri));
  return {
    result: (key) => objects.delete(resultUri(key)),
    upload: (key) => objects.delete(inboxUri(key)),
    job: async (key) => jobs.delete(idOfJob(key)),
    memo: async (memoKey) => memos.delete(memoKey),
    async lock({ taskId, revision }) {
      if (sessions.get(taskId)?.revision === revision) sessions.delete(taskId);
    },
    uploadKeys: async (prefix, limit) => keysOf(inboxUri, prefix).slice(0, limit),
    resultKeys: async (prefix) => keysOf(resultUri, prefix),
    // The first release had no such folder.
    earlyMemos: async () => [],
  };
}
