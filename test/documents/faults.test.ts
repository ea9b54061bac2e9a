import { constants, deflateRawSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { docxParts, openDocumentOf, paragraph, pptxParts, shape, zipOf } from "../support/documents/office.ts";
import { line, lines, pdfOf } from "../support/documents/pdf.ts";
import { readDocument } from "../support/documents/read.ts";

const mebibyte = 1024 * 1024;
const withMainPart = (xml) => zipOf({ ...docxParts(""), "word/document.xml": xml }, 1);
const replaced = (file, from, to) => Buffer.from(file.toString("latin1").replace(from, to), "latin1");
const letter = zipOf(docxParts(paragraph("Pay 100 euros.")), 0);
const twoPages = pdfOf([line("First page"), lines(Array.from({ length: 30 }, (_, n) => `Line ${n * 7919}`)).join("")]);

/** A gigabyte of spaces, deflated: one block of a mebibyte, over and over. */
function deflatedSpaces() {
  const block = deflateRawSync(Buffer.alloc(mebibyte, " "), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([Buffer.from("789c", "hex"), ...Array(1024).fill(block), Buffer.from("0300", "hex")]);
}

const laughs = Array.from({ length: 9 }, (_, n) => `<!ENTITY a${n + 1} "${`&a${n};`.repeat(10)}">`).join("");
const lock = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"ab".repeat(32)}> /U <${"cd".repeat(32)}> >> /ID [<01> <01>]`;

test.for([
  ["encrypted", "a PDF with a password", () => replaced(twoPages, "/Root", `${lock} /Root`)],
  [
    "encrypted",
    "an OpenDocument with one",
    () => openDocumentOf("text", "", { manifest: "<manifest:encryption-data/>" }),
  ],
  ["unreadable", "the start of a PDF", () => twoPages.subarray(0, 60)],
  ["unreadable", "half a zip", () => letter.subarray(0, 400)],
  ["tooLarge", "a zip bomb", () => zipOf(docxParts(paragraph("Hi") + " ".repeat(20 * mebibyte)))],
  [
    "tooLarge",
    "an entity bomb",
    () => withMainPart(`<!DOCTYPE d [<!ENTITY a0 "ha">${laughs}]><d>${paragraph("&a9;")}</d>`),
  ],
  [
    "tooLarge",
    "an external entity",
    () => withMainPart(`<!DOCTYPE d [<!ENTITY e SYSTEM "secret.txt">]><d>${paragraph("&e;")}</d>`),
  ],
  ["tooLarge", "XML nested without end", () => withMainPart("<a>".repeat(100_000))],
  ["tooLarge", "HTML nested without end", () => `<html>${"<div>".repeat(100_000)}`],
  ["tooLarge", "RTF nested without end", () => `{\\rtf1 ${"{".repeat(100_000)}`],
  ["tooLarge", "a PDF bomb", () => pdfOf([{ content: deflatedSpaces() }])],
])("%s: %s", async ([reason, , content]) => {
  await expect(readDocument(content())).rejects.toMatchObject({ reason });
});

test("a cell that repeats a trillion times is read as far as maxChars", async () => {
  const cell = '<table:table-cell table:number-columns-repeated="1000000"><text:p>x</text:p></table:table-cell>';
  const sheet = `<table:table table:name="A"><table:table-row table:number-rows-repeated="1000000">${cell}</table:table-row></table:table>`;
  const { text } = await readDocument(openDocumentOf("spreadsheet", sheet), { maxChars: 1000 });
  expect(text).toMatch(/^# A\n\n\| x \| x .{970,990}$/s);
});

describe("what can be read of a damaged document comes with a warning", () => {
  const scrambled = Buffer.from(twoPages);
  scrambled.fill(7, scrambled.lastIndexOf("endstream") - 60, scrambled.lastIndexOf("endstream") - 50);
  const slides = pptxParts(["One", "Two", "Three"].map((text) => ({ shapes: shape("", text) })));

  test.for([
    ["a PDF without its end", twoPages.subarray(0, -9), /First page/, /cut short/],
    ["a PDF with a scrambled page", scrambled, /First page/, /damaged/],
    ["a PDF that has lost a page", replaced(twoPages, "7 0 R]", "9 0 R]"), /First page/, /^Page 2: Damaged/],
    [
      "a PDF with a bomb for a page",
      pdfOf([line("First page"), { content: deflatedSpaces() }]),
      /First page/,
      /stopped at page 2.*memory/,
    ],
    ["a changed byte in a zip", replaced(letter, "100", "900"), /Pay/, /damaged/],
    ["XML that stops", withMainPart(`<w:document>${paragraph("Dear all")}<w:p>`), /Dear all/, /damaged/],
    ["a broken slide", zipOf({ ...slides, "ppt/slides/slide2.xml": "" }), /One.*Three/s, /^Slide 2\b.*damaged/],
    ["RTF that stops", "{\\rtf1 Dear all", /Dear all/, /cut short/],
    [
      "a bad byte in UTF-8",
      Buffer.concat([Buffer.from("äöü ".repeat(20)), Buffer.from([0xff])]),
      /äöü/,
      /not valid utf-8/,
    ],
  ])("%s", async ([, content, text, warning]) => {
    expect(await readDocument(content)).toMatchObject({
      text: expect.stringMatching(text),
      warnings: [expect.stringMatching(warning)],
    });
  });
});
