import type { Config } from "../config.ts";
import { limitsOf } from "../tenant.ts";
import type { Verdict } from "../verdict.ts";
import { accountOf, dayOf, type Ledger } from "./ledger.ts";
import { isFree, type Price, toNanoUsd } from "./price.ts";

/** Why a tenant may not make a call that can cost money now. Nothing is set aside, so calls in flight can overshoot. */
export async function budgetRefusal(
  tenant: string | undefined,
  price: Price | undefined,
  { config, ledger, now }: { config: Config; ledger: Ledger; now(): number },
): Promise<Verdict | undefined> {
  const budgetUsd = tenant === undefined ? undefined : limitsOf(config, tenant).dailyBudgetUsd;
  if (budgetUsd === undefined) return undefined;
  if (!price) {
    return { reason: "budget", message: "It has no price, so the tenant's budget could not bound it. Give it one." };
  }
  if (isFree(price)) return undefined;
  if ((await ledger.spentOn(accountOf(tenant), dayOf(now()))) < toNanoUsd(budgetUsd)) return undefined;
  return { reason: "budget", message: `The tenant's daily budget of $${budgetUsd} is spent until 00:00 UTC.` };
}
