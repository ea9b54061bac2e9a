import * as fc from "fast-check";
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
  return written([{ words }]);
}

function written(pages) {
  const layout = new Layout();
  let markdown = "";
  const writer = new Writer((piece) => {
    markdown += piece;
  });
  for (const page of pages) for (const block of layout.blocksOf(page)) writeBlock(block, writer);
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

test("no word is lost, wherever words and rules lie", async () => {
  const place = fc.record({ column: fc.nat(5), row: fc.nat(8), shift: fc.constantFrom(0, 0, 0, 0, 6, 25) });
  const word = fc.record({
    place,
    width: fc.constantFrom(20, 20, 35, 90),
    angle: fc.constantFrom(0, 0, 0, 0, 0, 0, 0, 0, 270, 315),
    size: fc.constantFrom(10, 10, 10, 10, 10, 7, 30),
    start: fc.constantFrom("Word", "word", "1", "1", "1"),
  });
  const rule = fc.record({ from: place, length: fc.integer({ min: 1, max: 8 }), isLevel: fc.boolean() });
  const page = fc.record({
    words: fc.array(word, { maxLength: 50, size: "max" }),
    rules: fc.array(rule, { maxLength: 16, size: "max" }),
  });
  const property = fc.property(fc.array(page, { minLength: 1, maxLength: 2 }), (drawn) => {
    let order = 1000;
    const pages = drawn.map(({ words, rules }) => ({
      words: words
        .toSorted((a, b) => a.place.row - b.place.row || a.place.column - b.place.column)
        .map(({ place: { column, row, shift }, width, start, ...rest }) => {
          const left = 50 * column + 3 + shift;
          return {
            ...rest,
            text: `${start}${++order}`,
            left,
            right: left + width,
            baseline: 14 * row + 10 + (shift % 25),
            order,
          };
        }),
      rules: rules.map(({ from: { column, row }, length, isLevel }) => {
        const [left, top] = [isLevel && length > 4 ? 0 : 50 * column, !isLevel && length > 4 ? 0 : 14 * row];
        return { left, top, right: left + (isLevel ? 50 * length : 0), bottom: top + (isLevel ? 0 : 14 * length) };
      }),
    }));
    const markdown = written(pages);
    expect(pages.flatMap(({ words }) => words).filter(({ text }) => !markdown.includes(text))).toEqual([]);
  });
  await fc.assert(property, { seed: 25, numRuns: 1000 });
});
