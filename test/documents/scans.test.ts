import { document } from "@mediabus/engines/document/index";
import { expect, test } from "vitest";
import { line, lines, pdfOf, scanned } from "../support/documents/pdf.ts";
import { noOcr, readDocument, withDocument } from "../support/documents/read.ts";
import { ocrTools } from "../support/pp-ocr.ts";

const { "pp-ocr": tools } = await ocrTools();
const invoice = ["Invoice number 4711", "Please pay by Friday"];
const scan = await scanned(invoice);

test("a scan among pages of text is read by OCR, and its stamp only once", async () => {
  const file = pdfOf([line("Before"), await scanned(invoice, line("Received in May", 72, 60, 18)), line("After")]);
  const { text, pages, warnings } = await readDocument(file, { tools });
  expect(text).toMatch(/^Before\n\n#* ?Received in May\n\nInvoice number 4711\nPlease pay by Friday\n\nAfter$/);
  expect(pages.map(({ source }) => source)).toEqual(["text", "ocr", "text"]);
  expect([text.slice(pages[2].offset), warnings]).toEqual(["After", []]);
});

test("a scan that has its scanner's text needs no OCR", async () => {
  const file = pdfOf([await scanned(invoice, `3 Tr ${lines(invoice).join("")}`)]);
  expect(await readDocument(file, noOcr)).toMatchObject({ text: invoice.join("\n"), warnings: [] });
});

test("scans that cannot be read are warned of, and fail a document that has nothing else", async () => {
  const { text, warnings } = await readDocument(pdfOf([line("Cover"), scan, scan]), noOcr);
  expect([text, warnings]).toEqual([
    "Cover",
    [expect.stringMatching(/^Pages 2 to 3: A picture that may hold text was not read/)],
  ]);
  await expect(readDocument(pdfOf([scan]), noOcr)).rejects.toThrow(/^Page 1: A picture/);
});

test.for([
  ["text alone", "ttttttttt", {}, []],
  ["a few scans", "tsst", {}, [[1, 4]]],
  [
    "many",
    "tsssttsst",
    { timeoutSeconds: 30 },
    [
      [1, 2],
      [3, 6],
      [7, 9],
    ],
  ],
  [
    "many, past maxPages",
    "ssssss",
    { timeoutSeconds: 30, maxPages: 4 },
    [
      [1, 2],
      [3, 4],
    ],
  ],
])("the parts of %s", async ([, kinds, options, expected]) => {
  const file = pdfOf([...kinds].map((kind) => (kind === "s" ? scan : line("Text"))));
  const { ranges } = await withDocument(file, { tools, ...options }, document.planParts);
  expect(ranges.map(({ first, last }) => [first, last])).toEqual(expected);
});
