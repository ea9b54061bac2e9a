import type { Revised, Table } from "./table.ts";

/** A table for one process, with the same rules as a real one. */
export function memoryTable<Row extends Revised, Key>(
  idOfKey: (key: Key) => string,
  idOfRow: (row: Row) => string,
): Table<Row, Key> & { rows: Map<string, Row> } {
  const rows = new Map<string, Row>();
  return {
    rows,
    get: async (key) => rows.get(idOfKey(key)),
    async swap(previous, next) {
      if (rows.get(idOfRow(next))?.revision !== previous?.revision) return false;
      rows.set(idOfRow(next), next);
      return true;
    },
  };
}
