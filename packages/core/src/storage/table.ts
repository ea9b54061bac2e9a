import { randomUUID } from "node:crypto";
import * as z from "zod";

/** The attributes that every stored row carries. */
export const storedRow = {
  formatVersion: z.literal(1),
  /** Changes with every write, so that a write can insist on the row that it read. */
  revision: z.string(),
  /** When the table may drop the row, in seconds since the epoch. */
  ttl: z.number(),
};

export interface Revised {
  revision: string;
}

/** A row as it is to be written, which gives it its revision. */
export type Unsaved<Row extends Revised> = Omit<Row, "revision">;

export interface Table<Row extends Revised, Key> {
  /** A strongly consistent read. */
  get(key: Key): Promise<Row | undefined>;
  /** Stores `next` if the table still holds `previous`, or no row where there is none, and says whether it did. */
  swap(previous: Row | undefined, next: Row): Promise<boolean>;
}

export function revise<Row extends Revised>(unsaved: Unsaved<Row>): Row {
  return { ...unsaved, revision: randomUUID() } as Row;
}

export interface Update<Row> {
  /** The row that the change was applied to, or that it declined. */
  before: Row | undefined;
  /** Unset if the change declined. */
  after: Row | undefined;
}

/**
 * Applies `change` to a row atomically, starting from the copy that the caller has and reading again whenever another
 * writer got there first. `change` returns nothing to decline, and may run more than once.
 */
export async function update<Row extends Revised, Key>(
  table: Table<Row, Key>,
  key: Key,
  known: Row | undefined,
  change: (row: Row | undefined) => Unsaved<Row> | undefined | Promise<Unsaved<Row> | undefined>,
): Promise<Update<Row>> {
  for (let before = known; ; before = await table.get(key)) {
    const unsaved = await change(before);
    if (!unsaved) return { before, after: undefined };
    const after = revise(unsaved);
    if (await table.swap(before, after)) return { before, after };
  }
}

/** `update` for one kind of row that exists, with whatever must hold after each write to it. */
export type UpdateRow<Row> = (known: Row, change: (row: Row) => Row | undefined) => Promise<Update<Row>>;
