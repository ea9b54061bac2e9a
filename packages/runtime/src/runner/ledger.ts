import type { DatabaseSync } from "node:sqlite";
import type { Ledger } from "@mediabus/core/usage/ledger";
import * as z from "zod";

/** With no model, `count` is of messages. */
const Sum = z.object({ day: z.string(), model: z.string().nullable(), count: z.number(), nanoUsd: z.number() });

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
  };
}

export function deleteChargesBefore(database: DatabaseSync, time: number): void {
  database.prepare("DELETE FROM charges WHERE day < date(?)").run(new Date(time).toISOString());
}
