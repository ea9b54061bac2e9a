import type { Attempt } from "../attempt.ts";
import { type Catalog, musicVendorOf } from "../catalog.ts";
import type { Config } from "../config.ts";
import { callCharge, type Ledger } from "../usage/ledger.ts";
import { costOf } from "../usage/price.ts";
import type { Owed, Sent, TaskRow } from "./task-row.ts";

/** A vendor goes on with a request that we have lost or left, and bills for it, as for a track that will not play. */
const billedReasons = ["empty", "cancelled", "crashed", "unreadable"];
/** For a price by length, where there is no track to measure and no length was asked for. */
export const assumedSeconds = 60;

/** A model's own price, or else its provider's, or else that of `"*"`. */
export function musicPricing(
  label: string,
  { config, catalog }: { config: Config; catalog: Catalog },
): Sent["pricing"] {
  const prices = new Map(Object.entries(config.music.prices ?? {}));
  const vendor = musicVendorOf(label, catalog);
  const price = vendor && (prices.get(label) ?? prices.get(vendor.id) ?? prices.get("*"));
  if (!price) return undefined;
  // A caller may name any model, and callers' words stay out of the ledger.
  const isKnown = prices.has(label) || vendor.music.models.some((model) => `${vendor.id}/${model}` === label);
  return { price, model: isKnown ? label : `${vendor.id}/*` };
}

/** What the task's open request cost, now that it has ended so, and what the task owes the ledger for it. */
export function billOf(
  { sent, context, tracks, applied }: TaskRow,
  { reason, usage }: Pick<Attempt, "reason" | "usage">,
  at: number,
): { costUsd: number; owed: Owed } | undefined {
  // A job that was taken on is paid for, whether or not we get its track.
  const isBilled = !reason || usage || billedReasons.includes(reason) || (sent?.job && reason !== "contentPolicy");
  if (!sent?.pricing || !isBilled) return undefined;
  const { price, model } = sent.pricing;
  const measured = tracks.reduce((sum, { durationSeconds = 0 }) => sum + durationSeconds, 0);
  const seconds = reason ? (applied.durationSeconds ?? assumedSeconds) : measured;
  const costUsd = costOf(price, usage, seconds);
  const charge = callCharge(sent.id, { tenant: context.tenant, model, costUsd, at });
  return { costUsd, owed: { type: "charge", id: charge.id, charge } };
}

/** The outbox would add them too, but the next check of the budget cannot wait for it. */
export async function addCharges(task: TaskRow, ledger: Ledger): Promise<void> {
  for (const { charge } of chargesOwedBy(task)) await ledger.add(charge);
}

export function chargesOwedBy({ owed }: TaskRow): Extract<Owed, { type: "charge" }>[] {
  return owed.filter((each) => each.type === "charge");
}
