import type { UsageArguments, UsageReport } from "@mediabus/core/api/usage-operation";
import type { Invocation } from "../invocation.ts";
import { connectStack, type StackFlags } from "../stack/find.ts";
import { dim, table, type View } from "../terminal/view.ts";
import { formatBytes } from "../views/units.ts";

export async function usage(flags: StackFlags & UsageArguments, { terminal }: Invocation): Promise<void> {
  const { tenant, since, until } = flags;
  const report = await (await connectStack(flags)).usage({ tenant, since, until });
  terminal.print(report, usageView(report));
}

function usageView({ days, models, storedBytes, ...total }: UsageReport): View {
  const stored = storedBytes ? ["", `Stored now: ${formatBytes(storedBytes)}`] : [];
  if (days.length === 0) return ["There is no usage on those days.", ...stored];
  const byDay = [...days, { day: "Total", ...total }].map((row) => [row.day, `${row.messages}`, dollars(row.costUsd)]);
  const byModel = models.map(({ model, calls, costUsd }) => [model, `${calls}`, dollars(costUsd)]);
  return [
    ...table([["DAY (UTC)", "MESSAGES", "COST"].map(dim), ...byDay]),
    ...(models.length > 0 ? ["", ...table([["MODEL", "CALLS", "COST"].map(dim), ...byModel])] : []),
    ...stored,
  ];
}

/** A voice note costs a fraction of a cent. */
const dollars = (usd: number): string => `$${usd.toFixed(4)}`;
