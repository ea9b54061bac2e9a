import type { Config } from "../config.ts";
import { limitsOf } from "../tenant.ts";
import type { Verdict } from "../verdict.ts";
import { accountOf, dayOf, type Ledger } from "./ledger.ts";
import { isFree, type Price, toNanoUsd } from "./price.ts";

/** Why a tenant may not make a call that can cost money now. Calls in flight count only through `setAside`. */
export async function budgetRefusal(
  tenant: string | undefined,
  price: Price | undefined,
  { config, ledger, now }: { config: Config; ledger: Ledger; now(): number },
  /** Sets this call's price aside, and gives what is set aside for others. */
  setAside?: (account: string, price: Price) => Promise<number>,
): Promise<Verdict | undefined> {
  const budgetUsd = tenant === undefined ? undefined : limitsOf(config, tenant).dailyBudgetUsd;
  if (budgetUsd === undefined) return undefined;
  if (!price) {
    return { reason: "budget", message: "It has no price, so the tenant's budget could not bound it. Give it one." };
  }
  if (isFree(price)) return undefined;
  const account = accountOf(tenant);
  // In this order, a call that ends in between is not missed.
  const held = (await setAside?.(account, price)) ?? 0;
  const left = toNanoUsd(budgetUsd) - (await ledger.spentOn(account, dayOf(now())));
  if (held < left) return undefined;
  const state = left > 0 ? "is taken up by calls in flight" : "is spent until 00:00 UTC";
  return { reason: "budget", message: `The tenant's daily budget of $${budgetUsd} ${state}.` };
}
