import { expect, test } from "vitest";
import { inReadingOrder } from "./reading-order.ts";
import { regionOf, turned } from "./region.ts";

const line = (text, left, row, width) => ({
  text,
  confidence: 1,
  region: regionOf({ left, right: left + width, top: 30 * row, bottom: 30 * row + 20 }),
});
const order = (lines) => inReadingOrder(lines.toReversed()).map((row) => row.map(({ text }) => text).join(" "));
const rows = [1, 2, 3];

test.for([0, 0.3, Math.PI / 2, Math.PI])("columns are read one after another, on a page turned by %d", (angle) => {
  const columns = [0, 1, 2].flatMap((column) => rows.map((row) => line("abc"[column] + row, 450 * column, row, 400)));
  const page = [line("title", 100, 0, 1100), ...columns, line("footer", 0, 4, 1300)];
  const text = order(page.map((placed) => ({ ...placed, region: turned(placed.region, angle) }))).join();
  expect(text).toBe("title,a1,a2,a3,b1,b2,b3,c1,c2,c3,footer");
});

test("a table is read across", () => {
  const table = rows.flatMap((row) => [line(`item${row}`, 0, row, 400), line(`price${row}`, 600, row, 80)]);
  expect(order(table)).toEqual(["item1 price1", "item2 price2", "item3 price3"]);
});

test("a row in Arabic starts on the right", () => {
  expect(order([line("12", 0, 0, 50), line("المجموع", 300, 0, 100)])).toEqual(["المجموع 12"]);
});
