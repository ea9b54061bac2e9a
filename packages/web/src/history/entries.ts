import type { LinkedTask, ListedMessage } from "@mediabus/core/http/shapes";
import { operate } from "../api/routes.ts";

export type Entry = ListedMessage | LinkedTask;

export interface History {
  entries: Entry[];
  hasOlder: boolean;
}

const maxPageSize = 100;

/** The newest `wanted` of messages and tasks together. Each list is read one further, to learn if there are more. */
export async function loadHistory(
  sessionKey: string | undefined,
  wanted: number,
  signal: AbortSignal,
): Promise<History> {
  async function newest(list: "list_messages" | "list_tasks"): Promise<Entry[]> {
    const entries: Entry[] = [];
    let cursor: string | undefined;
    do {
      const limit = Math.min(wanted + 1 - entries.length, maxPageSize);
      const page = await operate(list, { sessionKey, cursor, limit }, { signal });
      entries.push(...("messages" in page ? page.messages : page.tasks));
      cursor = page.cursor;
    } while (cursor && entries.length <= wanted);
    return entries;
  }
  const all = (await Promise.all([newest("list_messages"), newest("list_tasks")])).flat();
  all.sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
  return { entries: all.slice(0, wanted), hasOlder: all.length > wanted };
}
