import { stableId } from "../ids.ts";
import { accountOf, dayOf, type Ledger } from "../usage/ledger.ts";
import type { JobRow } from "./job-row.ts";
import type { UnsavedMessage } from "./lifecycle.ts";
import type { MessageRow } from "./message-row.ts";

/** For a message that is being finished. One with no tenant and no priced call is left out, and costs no write. */
export function tallyOf({ tally, tenant }: UnsavedMessage, jobs: JobRow[]): MessageRow["tally"] {
  return tally ?? (tenant !== undefined || jobs.some(({ charge }) => charge) ? "owed" : undefined);
}

/** Counts a message in its tenant's usage, unless an earlier run has been. Gives what its row is to note. */
export async function countMessage(
  { tally, messageId, tenant, createdAt }: MessageRow,
  ledger: Ledger,
): Promise<Pick<MessageRow, "tally">> {
  if (tally !== "owed") return {};
  await ledger.add({ id: stableId(messageId, createdAt), account: accountOf(tenant), day: dayOf(createdAt) });
  return { tally: "counted" };
}
