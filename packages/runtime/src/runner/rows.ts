import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import type { ReadIndex } from "@mediabus/core/storage/listing";
import type { Revised, Table } from "@mediabus/core/storage/table";
import type * as z from "zod";

interface Layout<Row> {
  name: string;
  schema: z.ZodType<Row>;
  idOf(row: Row): string;
  /** The fields that rows are looked up by. */
  indexed?: string[];
}

const inRange = "id >= ? AND id < ?";
const rangeOf = (prefix: string): string[] => [prefix, `${prefix}\u{10ffff}`];

/** A table of JSON records. Nothing else runs between two of its calls, so a read and a write make one atomic step. */
export class Rows<Row> {
  readonly #database: DatabaseSync;
  readonly #layout: Layout<Row>;
  readonly #statements = new Map<string, StatementSync>();
  readonly #watchers: ((row: Row) => void)[] = [];

  constructor(database: DatabaseSync, layout: Layout<Row>) {
    const { name, indexed = [] } = layout;
    database.exec(`CREATE TABLE IF NOT EXISTS ${name} (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id))`);
    for (const field of indexed) {
      database.exec(`CREATE INDEX IF NOT EXISTS ${name}_${field} ON ${name} (row->>'${field}', place)
        WHERE row->>'${field}' IS NOT NULL`);
    }
    this.#database = database;
    this.#layout = layout;
  }

  get(id: string): Row | undefined {
    return this.where("id = ?", id)[0];
  }

  /** One text of a row, which is quicker than parsing it all. */
  fieldOf(id: string, field: keyof Row & string): string | undefined {
    const found = this.#statement(`SELECT row->>'${field}' AS text FROM ${this.#layout.name} WHERE id = ?`).get(id);
    return found?.text?.toString();
  }

  /** `condition` is SQL of our own, over `id` and `row`. */
  where(condition: string, ...values: SQLInputValue[]): Row[] {
    const found = this.#statement(`SELECT row FROM ${this.#layout.name} WHERE ${condition}`).all(...values);
    return found.map(({ row }) => this.#layout.schema.parse(JSON.parse(String(row))));
  }

  /** In the order of their ids. */
  startingWith(prefix: string, limit = -1): Row[] {
    return this.where(`${inRange} ORDER BY id LIMIT ?`, ...rangeOf(prefix), limit);
  }

  count(condition: string, ...values: SQLInputValue[]): number {
    return Number(
      this.#statement(`SELECT count(*) AS count FROM ${this.#layout.name} WHERE ${condition}`).get(...values)?.count,
    );
  }

  countStartingWith(prefix: string): number {
    return this.count(inRange, ...rangeOf(prefix));
  }

  deleteStartingWith(prefix: string): void {
    this.#statement(`DELETE FROM ${this.#layout.name} WHERE ${inRange}`).run(...rangeOf(prefix));
  }

  put(row: Row): void {
    const { name, idOf } = this.#layout;
    this.#statement(`REPLACE INTO ${name} (id, row) VALUES (?, ?)`).run(idOf(row), JSON.stringify(row));
    for (const watcher of this.#watchers) watcher(row);
  }

  delete(id: string): void {
    this.#statement(`DELETE FROM ${this.#layout.name} WHERE id = ?`).run(id);
  }

  /** A row that the sweeper still has work for is kept until that is done. */
  expire(now: number): void {
    this.#statement(`DELETE FROM ${this.#layout.name} WHERE row->>'ttl' < ? AND row->>'dueAt' IS NULL`).run(now / 1000);
  }

  watch(watcher: (row: Row) => void): void {
    this.#watchers.push(watcher);
  }

  readonly readIndex: ReadIndex = async (field, value, { from, before, count }) =>
    this.#statement(`SELECT place FROM ${this.#layout.name}
      WHERE row->>'${field}' = ? AND place >= ? AND place < ? ORDER BY place DESC LIMIT ?`)
      .all(value, from, before, count)
      .map(({ place }) => String(place));

  /** These rows as core sees them, with a compare-and-swap for each write. */
  asTable<Stored extends Revised, Key>(this: Rows<Stored>, idOfKey: (key: Key) => string): Table<Stored, Key> {
    return {
      get: async (key) => this.get(idOfKey(key)),
      swap: async (previous, next) => {
        const { name, idOf } = this.#layout;
        const stored = this.#statement(`SELECT row->>'revision' AS revision FROM ${name} WHERE id = ?`).get(idOf(next));
        const isCurrent = stored?.revision === previous?.revision;
        if (isCurrent) this.put(next);
        return isCurrent;
      },
    };
  }

  #statement(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
