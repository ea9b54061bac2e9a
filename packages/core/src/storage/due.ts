import * as z from "zod";
import type { Telemetry } from "../telemetry.ts";
import { shardOf } from "./shards.ts";
import type { UpdateRow } from "./table.ts";

// Nothing is lost because a row says what it still needs. The write that ends a message or a task also lists the events
// that it owes, and the row stays on the sweeper's index until it is finished and owes none.

/** They make up the sparse `due` index, and the filter on the table's stream. */
export const dueAttributes = {
  due: z.string().optional(),
  dueAt: z.string().optional(),
  outbox: z.literal("pending").optional(),
};

interface DueRow<Owed = unknown> {
  dueAt?: string;
  owed: Owed[];
}

/** Puts a row before the outbox while it owes anything, and before the sweeper from `dueAt` on. */
export function dueFields(
  rowId: string,
  { owed }: DueRow,
  dueAt: number | undefined,
): z.infer<z.ZodObject<typeof dueAttributes>> {
  return {
    due: dueAt === undefined ? undefined : shardOf("due", rowId),
    dueAt: dueAt === undefined ? undefined : new Date(dueAt).toISOString(),
    outbox: owed.length > 0 ? "pending" : undefined,
  };
}

export function hasCome(time: string | undefined, now: number): boolean {
  return time !== undefined && Date.parse(time) <= now;
}

interface Outbox<Row, Owed> {
  update: UpdateRow<Row>;
  idOf(owed: Owed): string;
  send(owed: Owed): Promise<void>;
}

/** Sends what a row owes, and only then strikes it off. A crash between the two makes a repeat, never a loss. */
export async function sendOwed<Row extends DueRow<Row["owed"][number]>>(
  known: Row,
  { update, idOf, send }: Outbox<Row, Row["owed"][number]>,
): Promise<void> {
  const sent = new Set<string>();
  try {
    for (const owed of known.owed) {
      await send(owed);
      sent.add(idOf(owed));
    }
  } finally {
    // Also after a failure, or one that keeps failing would have those before it repeated for ever.
    await update(known, (row) => {
      const owed = row.owed.filter((each) => !sent.has(idOf(each)));
      return owed.length < row.owed.length ? { ...row, owed } : undefined;
    });
  }
}

interface Sweep<Row> {
  /** Whether it is unfinished and past its deadline. */
  isOverdue(row: Row): boolean;
  close(row: Row): Promise<void>;
  sendOwed(row: Row): Promise<void>;
  /** For a row that is on time and owes nothing. */
  nudge(row: Row): Promise<void>;
}

/** Does for a row on the `due` index whatever a lost stream record, queue message or execution has left undone. */
export async function sweepRow<Row extends DueRow>(
  row: Row | undefined,
  sweep: Sweep<Row>,
  { now, telemetry }: { now(): number; telemetry: Telemetry },
): Promise<void> {
  // The index lags behind the table.
  if (!row || !hasCome(row.dueAt, now())) return;
  if (sweep.isOverdue(row)) return sweep.close(row);
  if (row.owed.length === 0) return sweep.nudge(row);
  telemetry.count("OverdueEvents");
  await sweep.sendOwed(row);
}
