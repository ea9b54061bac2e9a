// Where a table's head, a block above a table and a page's columns end.
import { describe, expect, test } from "vitest";
import { line, lines, pdfOf, rule } from "../support/documents/pdf.ts";
import { textOf } from "../support/documents/read.ts";

const read = (...parts) => textOf(pdfOf([parts.flat(2).join("")]));
const markdown = ([head, ...rows]) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

describe("with a rule under each row of the body", () => {
  const xs = [72, 160, 340, 420, 500];
  const drawn = (rows, step = 24) =>
    rows.map((row, down) => [
      ...row.map((cell, across) => line(cell, xs[across], 160 + step * down)),
      down > 0 ? rule(66, 165 + step * down, 560) : "",
    ]);
  const payments = [
    ["Date", "Description", "Debit", "Fee", "Balance"],
    ...[1, 2, 3, 4, 5].map((day) => [`0${day} Jan`, `Payment ${day}`, `${day}.50`, "0.10", `100${day}.00`]),
  ];
  const people = [
    ["Name", "Role", "Town"],
    ...["Ann", "Bob", "Cy", "Di", "Ed"].map((name) => [name, "Clerk", "Leeds"]),
  ];

  test.for([
    ["figures", payments, 24],
    ["figures set close", payments, 16],
    ["words", people, 24],
  ])("the first row of %s is no part of the head", async ([, rows, step]) => {
    expect(await read(drawn(rows, step))).toBe(markdown(rows));
  });

  test("a head's own second line of figures stays in it", async () => {
    const second = ["Day", "Text", "1", "2", "3"].map((cell, across) => line(cell, xs[across], 184));
    const first = payments[0].map((cell, across) => line(cell, xs[across], 171));
    const text = await read(first, second, rule(66, 189, 560), drawn([[], ...payments]).slice(2));
    expect(text).toContain("| Date Day | Description Text | Debit 1 | Fee 2 | Balance 3 |");
  });

  test("the addresses above are no part of the table", async () => {
    const addresses = [lines(["Bill to", "Ann Lee", "1 High St"], 66), lines(["Ship to", "Bob Ray", "22 Low Rd"], 260)];
    const text = await read(addresses, drawn(payments));
    expect(text).toContain("22 Low Rd");
    expect(text.split("\n\n").at(-1)).toBe(markdown(payments));
  });
});

describe("two columns", () => {
  const prose = (name) => [1, 2, 3, 4].map((number) => `and the ${name} part goes on with its line ${number}`);
  const [a, b, c, d] = [
    lines(prose("first"), 72),
    lines(prose("second"), 72, 170),
    lines(prose("third"), 320),
    lines(prose("fourth"), 320, 170),
  ];
  const across = (left, right) => left.flatMap((text, index) => [text, right[index]]);
  const whole = ["first", "second", "third", "fourth"].flatMap(prose).join(" ");
  const [label, amount] = [line("Total", 72, 240), line("-45.00", 500, 240)];
  const flowing = async (...parts) => (await read(...parts)).replace(/\s+/g, " ");

  test.for([
    ["after them", [a, b, c, d, label, amount]],
    ["with its amount first, as a browser does", [amount, a, b, c, d, label]],
    ["after columns that go line by line", [across(a, c), across(b, d), label, amount]],
  ])("end above a total that is drawn %s", async ([, parts]) => {
    expect(await flowing(...parts)).toBe(`${whole} Total -45.00`);
  });

  test("end above a line of words", async () => {
    expect(await flowing(a, b, c, d, line("Signed", 72, 240), line("Ann Lee", 320, 240))).toBe(
      `${whole} Signed Ann Lee`,
    );
  });

  test.for([
    ["one after the other", [a, b, c, d]],
    ["from the right", [c, d, a, b]],
    ["line by line", [across(a, c), across(b, d)]],
  ])("go on past gaps that line up, when drawn %s", async ([, parts]) => {
    expect(await flowing(...parts)).toBe(whole);
  });
});
