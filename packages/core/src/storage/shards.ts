import { stableId } from "../ids.ts";

/** One key of an index takes 1,000 writes a second. This may be raised, but never lowered while rows remain. */
const shardCount = 16;

/** The index key under which a row joins `group`. */
export function shardOf(group: string, rowId: string): string {
  return `${group}#${Number.parseInt(stableId(rowId).slice(0, 8), 16) % shardCount}`;
}

/** Every key of a group. The bare name is where the first release put its rows. */
export function shardsOf(group: string): string[] {
  return [group, ...Array.from({ length: shardCount }, (_, shard) => `${group}#${shard}`)];
}
