import type { Charge, Hold, Ledger, Tally } from "@mediabus/core/usage/ledger";

/** A ledger for one process, with the same rules as a real one. */
export function memoryLedger(): Ledger {
  const charges = new Map<string, Charge>();
  const tallies = async (account: string, firstDay: string, lastDay: string): Promise<Tally[]> =>
    [...charges.values()]
      .filter((charge) => charge.account === account && charge.day >= firstDay && charge.day <= lastDay)
      .map(({ day, call }) => ({ day, messages: call ? 0 : 1, models: call ? [{ ...call, calls: 1 }] : [] }));
  const spent = new Map<string, number>();
  const holds = new Map<string, Hold[]>();
  const holdsBut = (account: string, id: string) => holds.get(account)?.filter((hold) => hold.id !== id) ?? [];
  return {
    async add(charge) {
      const { id, account, day, call } = charge;
      if (charges.has(id)) return;
      charges.set(id, charge);
      spent.set(account + day, (spent.get(account + day) ?? 0) + (call?.nanoUsd ?? 0));
    },
    spentOn: async (account, day) => spent.get(account + day) ?? 0,
    tallies,
    async hold(account, hold) {
      const others = holdsBut(account, hold.id);
      holds.set(account, [...others, hold]);
      return others;
    },
    release: async (account, id) => void holds.set(account, holdsBut(account, id)),
  };
}
