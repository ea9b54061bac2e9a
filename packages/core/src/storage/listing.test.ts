import { expect, test } from "vitest";
import { stableId } from "../ids.ts";
import { findRows } from "./listing.ts";
import { shardOf, shardsOf } from "./shards.ts";

// Three to each hour, so that pages end within one moment.
const rows = Array.from({ length: 200 }, (_, at) => ({
  id: stableId(at),
  createdAt: new Date(Date.UTC(2026, 0, 1, Math.floor(at / 3))).toISOString(),
  isWanted: at % 7 === 0,
}));
const placeOf = ({ createdAt, id }) => `${createdAt}_${id}`;
const newestFirst = (some) => some.map(placeOf).sort().reverse();

const readIndex = async (_attribute, value, { from, before, count }) =>
  newestFirst(rows.filter(({ id }) => shardOf("all", id) === value))
    .filter((place) => place >= from && place < before)
    .slice(0, count);

async function pagesOf(paging, keep = (_row) => true) {
  const match = async (wanted) => rows.find((row) => row.id === wanted && keep(row));
  const pages = [];
  let cursor: string | undefined;
  do {
    const page = await findRows({ attribute: "key", values: shardsOf("all") }, { ...paging, cursor }, readIndex, match);
    pages.push(page.rows.map(placeOf));
    cursor = page.cursor;
  } while (cursor);
  return pages;
}

test.for([1, 7, 100])("pages of %i give each row of every shard once, newest first", async (limit) => {
  const pages = await pagesOf({ limit });
  expect(pages.flat()).toEqual(newestFirst(rows));
  expect(pages).toHaveLength(Math.ceil(rows.length / limit));
});

test("a page is filled past the rows that do not belong", async () => {
  const pages = await pagesOf({ limit: 10 }, (row) => row.isWanted);
  expect(pages.map(({ length }) => length)).toEqual([10, 10, 9]);
  expect(pages.flat()).toEqual(newestFirst(rows.filter((row) => row.isWanted)));
});

test.for([
  [{ since: "2026-01-02", until: "2026-01-02" }, 72],
  [{ since: "2026-01-01T03:00:00+02:00", until: "2026-01-01T02:00:00Z" }, 6],
  [{ since: "2026-01-02", until: "2026-01-01" }, 0],
  [{ until: "9999-12-31T23:59:59-12:00" }, 200],
])("both ends of %j count", async ([range, count]) => {
  expect((await pagesOf({ ...range, limit: 50 })).flat()).toHaveLength(count);
});

test("rows spread over all the shards, and the first release's key is still read", () => {
  expect(new Set(["all", ...rows.map(({ id }) => shardOf("all", id))])).toEqual(new Set(shardsOf("all")));
});
