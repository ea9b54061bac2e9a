import { expect, test } from "vitest";
import { Writer } from "../writer/writer.ts";
import { Layout } from "./layout.ts";
import { writeBlock } from "./write.ts";

/** As OCR would give them: line by line, each a little off its baseline, in pixels of any size. */
function markdownOf(typing, scale) {
  let order = 0;
  const words = typing.flatMap((text, row) =>
    [...text.matchAll(/\S+/g)].map(({ 0: text, index }) => {
      const [left, right, baseline] = [5 * index, 5 * (index + text.length), 13 * row + ((order % 3) - 1) * 0.4];
      return {
        text,
        left: left * scale,
        right: right * scale,
        baseline: baseline * scale,
        size: 10 * scale,
        angle: 0,
        order: order++,
      };
    }),
  );
  let markdown = "";
  const writer = new Writer((piece) => {
    markdown += piece;
  });
  for (const block of new Layout().blocksOf({ words })) writeBlock(block, writer);
  return markdown.trim();
}

test.for([1, 4])("words alone make a table with its empty cells, at %i units to a point", (scale) => {
  const statement = [
    "This statement covers the first days of May, and lists",
    "every payment.",
    "",
    "Date    Item         Withdrawal    Deposit     Balance",
    "1 May   Salary                    8,000.00    8,500.00",
    "2 May   Groceries        630.00               7,870.00",
    "        at the market",
    "3 May   Rent           2,000.00               5,870.00",
  ];
  expect(markdownOf(statement, scale).split("\n")).toEqual([
    "This statement covers the first days of May, and lists every payment.",
    "",
    "| Date | Item | Withdrawal | Deposit | Balance |",
    "| --- | --- | --- | --- | --- |",
    "| 1 May | Salary |  | 8,000.00 | 8,500.00 |",
    "| 2 May | Groceries at the market | 630.00 |  | 7,870.00 |",
    "| 3 May | Rent | 2,000.00 |  | 5,870.00 |",
  ]);
});

test("two columns of prose that come line by line are read one after the other", () => {
  const sides = ["left", "west"].map((side) => [1, 2, 3, 4].map((line) => `and the ${side} side has its line ${line}`));
  const typing = sides[0].map((text, index) => `${text}     ${sides[1][index]}`);
  expect(markdownOf(typing, 3)).toBe(sides.map((side) => side.join(" ")).join("\n\n"));
});

test("a page with no words has no blocks", () => {
  expect(new Layout().blocksOf({ words: [] })).toEqual([]);
});
