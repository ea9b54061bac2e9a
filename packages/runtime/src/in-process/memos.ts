import { Reading } from "@mediabus/core/reading";
import type { Memo, Memos } from "@mediabus/core/storage/memos";
import { type ResultStore, unstash } from "@mediabus/core/storage/results";

/** The MCP server lives for long, so the oldest give way. */
const maxMemos = 500;
const memos = new Map<string, Memo>();

/** The memos of this process. Each holds its own reading, since a message's `results` are gone once it has ended. */
export function processMemos(results: ResultStore): Memos {
  return {
    get: async (memoKey) => memos.get(memoKey),
    async put(memo) {
      const reading = memo.kind === "reuse" && { json: JSON.stringify(await unstash(results, memo.reading, Reading)) };
      memos.delete(memo.memoKey);
      memos.set(memo.memoKey, { ...memo, ...(reading && { reading }) });
      const [oldest] = memos.keys();
      if (oldest && memos.size > maxMemos) memos.delete(oldest);
    },
  };
}
