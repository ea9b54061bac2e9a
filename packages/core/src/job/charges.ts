import { randomUUID } from "node:crypto";
import type { Attempt } from "../attempt.ts";
import type { Entry } from "../chain/entry.ts";
import { kinds } from "../kind.ts";
import type { JobRow } from "../message/job-row.ts";
import type { JobKey } from "../message/services.ts";
import { type Charge, callCharge } from "../usage/ledger.ts";
import { costOf } from "../usage/price.ts";
import type { JobRun } from "./job-file.ts";
import type { ChargeServices } from "./services.ts";

/** The model did its work, and found nothing. */
const billedReasons = ["empty", "noSpeech"];

/** A call that was really made, with what it cost if its entry has a price. */
export function priced(
  attempt: Attempt,
  { price, label: model }: Entry,
  { assignment, file }: JobRun,
  at: number,
): { attempt: Attempt; charge?: Charge } {
  const isBilled = !attempt.reason || attempt.usage || billedReasons.includes(attempt.reason);
  if (!price || !isBilled) return { attempt };
  const costUsd = costOf(price, attempt.usage, file.inspection?.durationSeconds);
  const charge = callCharge(randomUUID(), { tenant: assignment.context.tenant, model, costUsd, at });
  return { attempt: { ...attempt, costUsd }, charge };
}

/** An earlier delivery may have stored its last call, and died before it could add it to the ledger. */
export async function settleCharge(row: JobRow | undefined, { ledger }: ChargeServices): Promise<void> {
  if (row?.charge) await ledger.add(row.charge);
}

/** The same for a job whose message has gone on without it. */
export async function settleLateCharge(key: JobKey, services: ChargeServices): Promise<void> {
  const hasPrices = kinds.some((kind) => services.config.media[kind].models.some(({ price }) => price));
  if (hasPrices) await settleCharge(await services.jobs.get(key), services);
}
