import type { UsageArguments, UsageReport } from "../api/usage-operation.ts";
import { Failure } from "../failure.ts";
import { accountOf, dayOf, type Ledger, nanoUsdOf, type Tally } from "../usage/ledger.ts";
import { toUsd } from "../usage/price.ts";
import { confined } from "./confine.ts";
import type { Operations } from "./table.ts";

export function usageOperations(ledger: Ledger, storedBytesOf?: (tenant: string) => number): Operations<"usage"> {
  return {
    async usage(query, caller) {
      const own = confined(query, caller);
      const details = { ...(await reportUsage(own, ledger)), storedBytes: storedBytesOf?.(own.tenant ?? "") };
      const lines = details.models.map(({ model, calls, costUsd }) => `${model}: calls ${calls}, cost $${costUsd}`);
      return { text: [`Messages: ${details.messages}. Cost: $${details.costUsd}.`, ...lines].join("\n"), details };
    },
  };
}

export async function reportUsage({ tenant, since, until }: UsageArguments, ledger: Ledger): Promise<UsageReport> {
  const [firstDay, lastDay] = [dayOf(since ?? "0000-01-01"), dayOf(until ?? "9999-12-31")];
  if (firstDay > lastDay) throw new Failure("badRequest", "since must be no later than until.");
  const tallies = await ledger.tallies(accountOf(tenant), firstDay, lastDay);
  const byDay = Map.groupBy(tallies, ({ day }) => day);
  const byModel = Map.groupBy(
    tallies.flatMap(({ models }) => models),
    ({ model }) => model,
  );
  return {
    ...totalsOf(tallies),
    days: [...byDay].map(([day, some]) => ({ day, ...totalsOf(some) })).sort((a, b) => a.day.localeCompare(b.day)),
    models: [...byModel]
      .map(([model, some]) => ({ model, calls: sumOf(some, "calls"), costUsd: toUsd(sumOf(some, "nanoUsd")) }))
      .sort((a, b) => b.costUsd - a.costUsd || a.model.localeCompare(b.model)),
  };
}

function totalsOf(tallies: Tally[]): Pick<UsageReport, "messages" | "costUsd"> {
  return { messages: sumOf(tallies, "messages"), costUsd: toUsd(nanoUsdOf(tallies)) };
}

function sumOf<Field extends string>(items: Record<Field, number>[], field: Field): number {
  return items.reduce((sum, item) => sum + item[field], 0);
}
