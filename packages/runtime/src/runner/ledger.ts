import type { DatabaseSync } from "node:sqlite";
import { dayOf, type Ledger } from "@mediabus/core/usage/ledger";
import * as z from "zod";

/** With no model, `count` is of messages. */
const Sum = z.object({ day: z.string(), model: z.string().nullable(), count: z.number(), nanoUsd: z.number() });

const Holds = z.array(z.object({ id: z.string(), nanoUsd: z.number() }));

/** Holds are rows of an account of their own, which no sum reads. */
const holdsOf = (account: string): string => `holds-${account}`;

export function openLedger(database: DatabaseSync): Ledger {
  database.exec(`
    CREATE TABLE IF NOT EXISTS charges (
      id TEXT PRIMARY KEY, formatVersion INTEGER NOT NULL, account TEXT NOT NULL, day TEXT NOT NULL,
      model TEXT, nanoUsd INTEGER NOT NULL);
    CREATE INDEX IF NOT EXISTS charges_day ON charges (account, day, model, nanoUsd)`);
  const insert = database.prepare("INSERT OR IGNORE INTO charges VALUES (?, 1, ?, ?, ?, ?)");
  const spent = database.prepare("SELECT total(nanoUsd) AS nanoUsd FROM charges WHERE account = ? AND day = ?");
  const sums = database.prepare(`SELECT day, model, count(*) AS count, total(nanoUsd) AS nanoUsd FROM charges
    WHERE account = ? AND day BETWEEN ? AND ? GROUP BY day, model`);
  const others = database.prepare("SELECT id, nanoUsd FROM charges WHERE account = ? AND id != ?");
  const remove = database.prepare("DELETE FROM charges WHERE account = ? AND id = ?");
  return {
    async add({ id, account, day, call }) {
      insert.run(id, account, day, call?.model ?? null, call?.nanoUsd ?? 0);
    },
    spentOn: async (account, day) => Number(spent.get(account, day)?.nanoUsd),
    tallies: async (account, firstDay, lastDay) =>
      z
        .array(Sum)
        .parse(sums.all(account, firstDay, lastDay))
        .map(({ day, model, count, nanoUsd }) =>
          model
            ? { day, messages: 0, models: [{ model, calls: count, nanoUsd }] }
            : { day, messages: count, models: [] },
        ),
    async hold(account, { id, nanoUsd }) {
      insert.run(id, holdsOf(account), dayOf(Date.now()), null, nanoUsd);
      return Holds.parse(others.all(holdsOf(account), id));
    },
    release: async (account, id) => void remove.run(holdsOf(account), id),
  };
}

export function deleteChargesBefore(database: DatabaseSync, time: number): void {
  database.prepare("DELETE FROM charges WHERE day < date(?)").run(new Date(time).toISOString());
}
