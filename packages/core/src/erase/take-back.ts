import type { MessageServices, Remover } from "../message/services.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import type { Memos } from "../storage/memos.ts";

type Services = Pick<MessageServices, "messages" | "jobs" | "results"> & { memos?: Memos };

/**
 * Runs one step of one message, and takes back what the step wrote if the message was erased meanwhile. It costs the
 * usual step no call: one that ends by changing the message's row has shown that the erasure, if any, came later.
 */
export async function takingBackIfErased<Given extends Services>(
  services: Given,
  remover: Remover,
  step: (services: Given) => Promise<void>,
): Promise<void> {
  const { messages, jobs, results, memos } = services;
  const removals = new Map<string, () => Promise<void>>();
  let messageId: string | undefined;
  const noteResult = (key: string): void => {
    messageId = /^\w+\/(\w{32})\//.exec(key)?.[1] ?? messageId;
    removals.set(key, () => remover.result(key));
  };
  const watched: Services = {
    messages: {
      ...messages,
      async swap(previous, next) {
        const isStored = await messages.swap(previous, next);
        if (isStored) removals.clear();
        return isStored;
      },
    },
    jobs: {
      ...jobs,
      swap(previous, next) {
        messageId = next.messageId;
        removals.set(next.jobId, () => remover.job(next));
        return jobs.swap(previous, next);
      },
    },
    results: {
      ...results,
      put(key, content, contentType) {
        noteResult(key);
        return results.put(key, content, contentType);
      },
      putFile(key, file) {
        noteResult(key);
        return results.putFile(key, file);
      },
    },
    memos: memos && {
      ...memos,
      put(memo) {
        if (memo.kind === "reuse") removals.set(memo.memoKey, () => remover.memo(memo.memoKey));
        return memos.put(memo);
      },
    },
  };
  try {
    await step({ ...services, ...watched });
  } finally {
    const row = messageId && removals.size > 0 ? await messages.get(messageId) : undefined;
    if (row?.erasedAt) await mapFewAtOnce([...removals.values()], (remove) => remove());
  }
}
