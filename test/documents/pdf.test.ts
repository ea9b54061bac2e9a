import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { line, lines, pdfOf } from "../support/documents/pdf.ts";
import { noOcr, readDocument, textOf } from "../support/documents/read.ts";
import { needShared, sharedPath } from "../support/shared.ts";

const prose = (name) => [1, 2, 3, 4].map((number) => `and the ${name} column goes on with its line ${number}`);
const numbered = (count) => pdfOf(Array.from({ length: count }, (_, index) => line(`This is page ${index + 1}.`)));

test("headings, paragraphs and lists are found, and words are made whole", async () => {
  const page = [
    line("Annual report", 72, 70, 22),
    ...lines(["The of\x01ce had a good year, and everyone in it was given an extra-", "ordinary bonus of 10"]),
    line("6", 173.6, 109.5, 7),
    line("Plans", 72, 150, 15),
    ...[line("\x95", 72, 175), line("Hire", 90, 175), line("\x95", 90, 189), line("In sales", 108, 189)],
    ...lines(["1. Ask", "2. Wait"], 72, 220),
    ...lines(["1 High Street", "London"], 72, 280),
  ];
  expect(await textOf(pdfOf([page.join("")]))).toBe(
    "# Annual report\n\nThe office had a good year, and everyone in it was given an extraordinary bonus of 10^6\n\n" +
      "## Plans\n\n- Hire\n   - In sales\n1. Ask\n2. Wait\n\n1 High Street\nLondon",
  );
});

describe("columns are read one after the other", () => {
  const [left, right] = [lines(prose("left"), 72), lines(prose("right"), 320)];
  test.for([
    ["in that order", [...left, ...right]],
    ["from the right", [...right, ...left]],
    ["line by line across the page", left.flatMap((text, index) => [text, right[index]])],
  ])("when they are drawn %s", async ([, drawn]) => {
    const text = await textOf(
      pdfOf([line("A title that runs across both of the two columns of this page", 100, 60) + drawn.join("")]),
    );
    expect(text.replace(/\s+/g, " ")).toMatch(
      new RegExp(`^A title.*page ${[...prose("left"), ...prose("right")].join(" ")}$`),
    );
  });
});

describe("a table is read across", () => {
  const rows = [
    ["Item", "Note", "Price"],
    ["Tea", "green", "3.50"],
    ["Cake", "", "12.00"],
    ["Jam", "plum", "4.00"],
  ];
  const cells = rows.map((row, down) =>
    row.map((cell, across) => cell && line(cell, 72 + 120 * across, 100 + 14 * down)),
  );
  const markdown =
    "| Item | Note | Price |\n| --- | --- | --- |\n| Tea | green | 3.50 |\n| Cake |  | 12.00 |\n| Jam | plum | 4.00 |";

  test.for([
    ["by rows", cells.flat().join("")],
    ["by columns", [0, 1, 2].flatMap((across) => cells.map((row) => row[across])).join("")],
    ["on a turned page", { content: `0 1 -1 0 800 0 cm ${cells.flat().join("")}`, entries: "/Rotate 90" }],
  ])("when it is drawn %s", async ([, page]) => {
    expect(await textOf(pdfOf([page]))).toBe(markdown);
  });

  test("with a cell of two lines in one row", async () => {
    const row = [line("Tea", 72, 120), ...lines(["picked by", "hand"], 192, 120), line("3.50", 312, 120)];
    expect(await textOf(pdfOf([[...cells[0], ...row].join("")]))).toContain("| Tea | picked by hand | 3.50 |");
  });
});

test("filled fields and comments follow their page, and its script and link are left alone", async () => {
  const annotations = [
    "/Subtype /Widget /FT /Tx /T (name) /TU (Your name) /V (Alice)",
    "/Subtype /Widget /FT /Tx /T (unfilled)",
    "/Subtype /Widget /FT /Btn /T (agree) /V /Yes /AS /Yes /AP << /N << /Yes null >> >>",
    "/Subtype /Text /Contents (Sign here)",
    "/Subtype /Link /A << /S /JavaScript /JS (this.getField\\('name'\\).value = 'Eve') >>",
  ].map((entries) => `<< /Type /Annot /Rect [0 0 9 9] ${entries} >>`);
  const page = { content: line("Application"), entries: `/Annots [${annotations.join(" ")}]` };
  const script = "/OpenAction << /S /JavaScript /JS (this.getField\\('name'\\).value = 'Eve') >>";
  expect(await textOf(pdfOf([page], `/AcroForm << /Fields [] >> ${script}`))).toBe(
    "Application\n\n- Your name: Alice\n- [x] agree\n- Comment: Sign here",
  );
});

test("each page has its offset, and those past maxPages are warned of", async () => {
  const { text, pages, pageCount, warnings } = await readDocument(numbered(140), { maxPages: 130 });
  expect(pages.map(({ offset }) => /^This is page (\d+)/.exec(text.slice(offset))[1])).toEqual(
    pages.map(({ page }) => `${page}`),
  );
  expect([pages.length, pageCount, warnings]).toEqual([130, 140, [expect.stringContaining("first 130 of 140 pages")]]);
});

test("the text is cut at maxChars, and the loss says where", async () => {
  const { text, pages, losses } = await readDocument(numbered(100), { maxChars: 100 });
  expect([text.length, text.slice(-7), pages.length]).toEqual([100, "page 6.", 6]);
  expect(losses).toMatchObject([
    { code: "cut", message: "The text is cut after 100 characters, in page 6 of 100. The rest is missing." },
  ]);
});

test("a range of pages is read by itself", async () => {
  expect(await readDocument(numbered(5), { pages: { first: 2, last: 3 } })).toMatchObject({
    text: "This is page 2.\n\nThis is page 3.",
    pageCount: 5,
    pages: [
      { page: 2, offset: 0 },
      { page: 3, offset: 17 },
    ],
    warnings: [],
  });
});

test("blank pages are empty, but one with only a title is not", async () => {
  expect(await textOf(pdfOf([line("Sale", 72, 100, 40)]))).toBe("# Sale");
  await expect(readDocument(pdfOf(["", ""]))).rejects.toMatchObject({ reason: "empty" });
});

describe("real files", () => {
  const real = (name) => readDocument(readFileSync(sharedPath("media/documents", `${name}.pdf`)), noOcr);

  test.for([
    ["002-trivial-libre-office-writer", /^Lorem ipsum dolor sit amet/, [], []],
    ["pdflatex-image", /^# 1 Your Chapter\n/, ["unreadPicture"], []],
    ["multicolumn", /Donec nonummy\s+pellentesque ante.*\| Austria \| 8\.9 \| 83,879 \| Vienna \| German \|/s, [], [3]],
    ["libreoffice-form", /First Name Alice .*\[ \] Female.*: Bob/s, [], []],
    ["habibi-rotated", /^(.*حَبيبي habibi\s*){4}$/, ["unreadText"], []],
    // Its only tables are its lists of symbols.
    [
      "GeoTopo-komprimiert",
      /^[^\ufb00-\ufb06]{0,99}Auflage[^\ufb00-\ufb06]+x ≠ y[^\ufb00-\ufb06]+$/,
      ["unreadText", "unreadPicture"],
      [112, 113, 114],
    ],
  ])("%s", async ([name, pattern, codes, pagesWithTables], context) => {
    needShared(context);
    const { text, losses, pages } = await real(name);
    const withTables = pages.filter(({ offset }, index) =>
      text.slice(offset, pages[index + 1]?.offset).includes("| --- |"),
    );
    expect(text).toMatch(pattern);
    expect([losses.map(({ code }) => code), withTables.map(({ page }) => page)]).toEqual([codes, pagesWithTables]);
  });

  test("one with a password", async (context) => {
    needShared(context);
    await expect(real("libreoffice-writer-password")).rejects.toMatchObject({ reason: "encrypted" });
  });
});
