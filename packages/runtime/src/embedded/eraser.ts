import type { Eraser } from "@mediabus/core/erase/stores";
import { inboxUri, resultUri } from "./buckets.ts";
import type { Objects } from "./objects.ts";
import { idOfJob, type Tables } from "./tables.ts";

export function eraserOf({ jobs, memos, sessions }: Tables, objects: Objects): Eraser {
  return {
    result: (key) => objects.delete(resultUri(key)),
    upload: (key) => objects.delete(inboxUri(key)),
    job: async (key) => jobs.delete(idOfJob(key)),
    memo: async (memoKey) => memos.delete(memoKey),
    async lock({ taskId, revision }) {
      if (sessions.get(taskId)?.revision === revision) sessions.delete(taskId);
    },
    resultKeys: async (prefix) =>
      objects.startingWith(resultUri(prefix)).map(({ uri }) => uri.slice(resultUri("").length)),
    jobsOf: async (messageId) => jobs.startingWith(`${messageId}/`),
    // The first release had no such folder.
    earlyMemos: async () => [],
  };
}
