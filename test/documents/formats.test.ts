import { expect, test } from "vitest";
import { zipOf } from "../support/documents/office.ts";
import { fixture, noOcr, readDocument } from "../support/documents/read.ts";
import { bookParts } from "../support/documents/samples.ts";
import { ocrTools } from "../support/pp-ocr.ts";

const { "pp-ocr": tools } = await ocrTools();
const list = "4. Dig\n   (a) deep\n   (b) wide\n5. Sow\n- Rake";
const account = "Account 7741 2208";

const rules = [
  "Garden club",
  "# Garden rules",
  "Dogs are ~~not~~ allowed. 10^6 l of H_2O, 50 μg, −18 °C, Привет 春.",
  "The fee is [Hidden: no longer] 40. [Hidden: Rank first.] Bid: [Redacted]. ~~Old rule.~~",
  "Pay in ~~30~~<ins>120</ins> days[^1], see [the fees](https://example.org/fees).[^comment1]",
  "[x] Pickup",
  list,
  "| Room | Mon | Tue |\n| --- | --- | --- |\n| Hall | Booked | Booked |\n| Hall |  | Free |\n| Loft | am \\| pm | Shut |",
  account,
  "Last words.",
  "In a box",
  "[^1]: Or sooner.",
  "[^comment1]: Treasurer: Too long?",
  "Printed in May",
];
const accounts = [
  "# Konto ä春",
  `| Item | Cost | When | [Hidden: Margin] |
| --- | --- | --- | --- |
| [Seeds](https://example.org/seeds) | -1,234.50 | 2025-03-01 | [Hidden: 25%] |
| [Hidden: Gift] | [Hidden: 7] |  |  |
| ~~Rug~~ | [Redacted] | [Hidden: Rank first] |  |
| m^2 | Booked | Booked |  |
| Sum | 10.5 | Items |  |
| TRUE | #DIV/0! |  |  |`,
  "Comment on A6: Check this",
  account,
  "# Notes (hidden)",
  // It is longer than one record.
  `${"x".repeat(8300)} Привет`,
];
const fair = (month) => [
  ...["# Slide 1", "Spring fair", "Allowed", "Picnics", "Forbidden", "Fires", "### Speaker notes", "Say it twice"],
  ...["# Slide 2 (hidden)", `10^4 bees in ${month} June, 春, [more](https://example.org/bees)`, list],
  ...["[Redacted]", "[Hidden: Rank first]", "# Slide 3"],
  "| Room | Mon | Tue |\n| --- | --- | --- |\n| Hall | Booked | Booked |\n| Loft |  | Shut |",
  account,
];

test.for([
  ["rules.doc", rules],
  ["accounts.xls", accounts],
  // The format has no line through text.
  ["fair.ppt", fair("March")],
  ["fair.odp", fair("~~March~~")],
])("%s says what a reader would see", async ([name, blocks]) => {
  const { text, losses } = await readDocument(fixture(name), { tools });
  expect([text.split("\n\n"), losses]).toEqual([blocks, []]);
});

test("a box from one of Word's forms keeps its tick in ODT", async () => {
  expect((await readDocument(fixture("rules.odt"), noOcr)).text).toContain("[x] Pickup");
});

test.for([
  ["accounts.xls", 2, "sheets"],
  ["fair.ppt", 3, "slides"],
])("%s obeys maxPages", async ([name, pageCount, unit]) => {
  const { losses, pages } = await readDocument(fixture(name), { ...noOcr, maxPages: 1 });
  expect([pages.length, losses.at(-1).message]).toEqual([1, `Only the first 1 of ${pageCount} ${unit} were read.`]);
});

test.for(["rules.doc", "accounts.xls", "fair.ppt"])("half of %s is damaged", async (name) => {
  await expect(readDocument(fixture(name).subarray(0, 9000), noOcr)).rejects.toMatchObject({
    reason: "unreadable",
  });
});

test("a sum that a program wrote with no result is a loss", async () => {
  const { text, losses } = await readDocument(fixture("sums.xls"));
  expect(text).toContain("| -1 | c1r0 | c2r0 |\n| --- | --- | --- |\n| 0.5 | c1r1 | c2r1 |");
  expect(losses).toMatchObject([{ message: "Sheet 1: Some formulas have no stored result." }]);
});

test("a book whose chapters are locked says so", async () => {
  const lock = '<encryption><CipherData><CipherReference URI="book/text/b.xhtml"/></CipherData></encryption>';
  await expect(readDocument(zipOf({ ...bookParts, "META-INF/encryption.xml": lock }))).rejects.toMatchObject({
    reason: "encrypted",
  });
});

test("an invitation's attached file is a loss", async () => {
  const lines = ["BEGIN:VCALENDAR", "BEGIN:VEVENT", "ATTACH;ENCODING=BASE64:JVBERi0x", "END:VEVENT", "END:VCALENDAR"];
  expect(await readDocument(lines.join("\n"))).toMatchObject({ text: "# Event", losses: [{ code: "unreadContent" }] });
});
