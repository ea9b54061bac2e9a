import pLimit from "p-limit";

/** A batch of ten, each with this many calls under way, stays within the 50 connections that a store's client has. */
const callsAtOnce = 4;

/** Maps over calls to a store. All at once, they would wait for a connection until they timed out. */
export function mapFewAtOnce<Item, Result>(
  items: readonly Item[],
  call: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  return pLimit(callsAtOnce).map(items, call);
}
