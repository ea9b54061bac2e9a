import { Failure } from "../failure.ts";
import { mapFewAtOnce } from "./few-at-once.ts";

// A row's place in a list, which also serves as a cursor, is `<createdAt>_<id>`.
const placePattern = /^[\dT:.Z-]{24}_\w{32}$/;
export const timeChars = 24;
/** A page ends short after this many rows, so that looking for a rare one holds nothing up. */
const maxRowsRead = 2000;

/** The rows whose indexed `attribute` has one of these values. */
export interface Partitions {
  attribute: string;
  values: string[];
}

/** The newest places of one partition from `from` on and below `before`: `count` or more, if it has them. It may lag. */
export type ReadIndex = (
  attribute: string,
  value: string,
  range: { from: string; before: string; count: number },
) => Promise<string[]>;

export interface Paging {
  since?: string;
  until?: string;
  limit: number;
  cursor?: string;
}

export interface Page<Row> {
  rows: Row[];
  cursor?: string;
}

/** Newest first. Reads on until the page is full, since only a row can say whether it belongs: `match` gives it if so. */
export async function findRows<Row>(
  { attribute, values }: Partitions,
  paging: Paging,
  readIndex: ReadIndex,
  match: (id: string) => Promise<Row | undefined>,
): Promise<Page<Row>> {
  const { limit } = paging;
  const rows: Row[] = [];
  let { from, before } = rangeOf(paging);
  for (let read = 0; from < before; read += limit) {
    if (read >= maxRowsRead) return { rows, cursor: before };
    const range = { from, before, count: limit + 1 };
    const lists = await Promise.all(values.map((value) => readIndex(attribute, value, range)));
    const places = [...new Set(lists.flat())].sort().reverse();
    const taken = places.slice(0, limit);
    const matches = await mapFewAtOnce(taken, (place) => match(place.slice(timeChars + 1)));
    for (const [at, place] of taken.entries()) {
      const row = matches[at];
      before = place;
      if (row && rows.push(row) === limit) return { rows, cursor: place === places.at(-1) ? undefined : place };
    }
    if (places.length <= limit) break;
  }
  return { rows };
}

function rangeOf({ since, until, cursor }: Paging): { from: string; before: string } {
  if (cursor !== undefined && !placePattern.test(cursor)) {
    throw new Failure("badRequest", "Give a cursor from an earlier page, or none.");
  }
  const end = until === undefined ? "~" : `${inUtc(until.includes("T") ? until : `${until}T23:59:59.999Z`)}~`;
  return { from: since === undefined ? "0" : inUtc(since), before: cursor && cursor < end ? cursor : end };
}

/** A later year is written with a sign, and would sort first. */
const lastTime = Date.parse("9999-12-31T23:59:59.999Z");

function inUtc(time: string): string {
  return new Date(Math.min(Date.parse(time), lastTime)).toISOString();
}
