import * as z from "zod";
import { withEarlier } from "../earlier.ts";
import { Loss, withTypedLosses } from "../loss.ts";
import { Stash } from "./results.ts";

const memo = { formatVersion: z.literal(1), memoKey: z.string(), ttl: z.number(), model: z.string() };

/** What an entry made of some bytes. */
const ReuseMemo = z.object({
  ...memo,
  kind: z.literal("reuse"),
  reading: Stash,
  durationSeconds: z.number().optional(),
  losses: z.array(Loss).optional(),
});

/** How often in a row a vendor has been out of reach, and until when it has asked to be left alone. */
const OutageMemo = z.object({
  ...memo,
  kind: z.literal("outage"),
  failures: z.number(),
  lastFailedAt: z.string(),
  pausedUntil: z.number().optional(),
});

export const Memo = withEarlier(z.discriminatedUnion("kind", [ReuseMemo, OutageMemo]), withTypedLosses);
export type Memo = z.infer<typeof Memo>;

/** Notes that save time or money, and that nothing depends on: any of them may be lost, and neither call throws. */
export interface Memos {
  get(memoKey: string): Promise<Memo | undefined>;
  put(memo: Memo): Promise<void>;
}
