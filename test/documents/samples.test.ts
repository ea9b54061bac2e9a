import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { openDocumentOf, paragraph, relations, shape, xlsxParts, zipOf } from "../support/documents/office.ts";
import { readDocument, textOf } from "../support/documents/read.ts";
import { samples } from "../support/documents/samples.ts";

test.for(samples)("%s says what a reader would see", async ([, , file, text]) => {
  expect(await readDocument(file)).toMatchObject({ text, losses: [] });
});

test.for([
  ["wordprocessingml.document", `<w:document><w:body>${paragraph("Found")}</w:body></w:document>`, "", "Found"],
  [
    "spreadsheetml.sheet",
    '<workbook><sheets><sheet name="A" r:id="r1"/></sheets></workbook>',
    "<worksheet><sheetData><row><c><v>7</v></c></row></sheetData></worksheet>",
    "# A\n\n7",
  ],
  [
    "presentationml.presentation",
    '<p:presentation><p:sldIdLst><p:sldId r:id="r1"/></p:sldIdLst></p:presentation>',
    `<p:sld>${shape('type="title"', "Found")}</p:sld>`,
    "# Slide 1\n\n## Found",
  ],
])("the parts of a %s are found wherever they lie", async ([type, main, page, text]) => {
  const file = zipOf({
    "[Content_Types].xml": `<Types><Override PartName="/a/main.xml" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/></Types>`,
    "_rels/.rels": relations(["officeDocument", "/a/main.xml"]),
    "a/main.xml": main,
    "a/_rels/main.xml.rels": relations(["page", "../my%20pages/One.xml"]),
    "my pages/one.xml": page,
  });
  expect(await readDocument(file)).toMatchObject({ text, losses: [] });
});

describe("a cut says where it is, and claims no length", () => {
  const rows = Array.from({ length: 100 }, (_, index) => index + 1000);
  const sheet = `<table:table table:name="A">${rows.map((value) => `<table:table-row><table:table-cell><text:p>${value}</text:p></table:table-cell></table:table-row>`).join("")}</table:table>`;
  const cells = rows.map((value) => `<row><c><v>${value}</v></c></row>`).join("");
  test.for([
    [
      "XLSX",
      zipOf(xlsxParts({ 'name="A"': cells, 'name="B"': cells, 'name="C"': cells })),
      ", in sheet 2 of 3",
      [2, 3],
    ],
    ["ODS", openDocumentOf("spreadsheet", sheet.repeat(3)), ", in sheet 2 of 3", [2, 3]],
    ["text", `${rows.join(" ")} `.repeat(3), "", undefined],
    ["HTML", `<p>${rows.join("<p>")}`.repeat(9), "", undefined],
    ["RTF", `{\\rtf1 ${`\\intbl ${rows.join("\\cell\\row ")}\\cell\\row `.repeat(9)}}`, "", undefined],
  ])("in %s", async ([, file, place, pages]) => {
    const { text, losses } = await readDocument(file, { maxChars: 1001 });
    expect(text).toMatch(/^.{990,996}\s\d{4}$/s);
    const message = `The text is cut after ${text.length} characters${place}. The rest is missing.`;
    expect(losses).toEqual([{ code: "cut", message, advice: expect.stringContaining("maxChars"), pages }]);
  });

  test("and a text of just that length is whole", async () => {
    expect(await readDocument("x".repeat(100), { maxChars: 100 })).toMatchObject({ text: "x".repeat(100), losses: [] });
  });
});

test("a CSV of 44 MB and 110 columns is read as far as maxChars", async () => {
  const row = `${Array.from({ length: 110 }, (_, column) => 100 + column).join(",")}\n`;
  const { text, losses } = await readDocument(row.repeat(100_000));
  expect([text.length > 199_000, text.slice(-7), losses]).toMatchObject([true, "| 209 |", [{ code: "cut" }]]);
});

test("HTML's items with no end tags are not nested", async () => {
  expect(await textOf(`<ul>${"<li><p>x".repeat(1100)}`)).toBe(Array(1100).fill("- x").join("\n"));
});

test("a megabytes-long picture in HTML costs only its loss", async () => {
  const encoded = createHash("shake128", { outputLength: 20_000_000 }).digest("base64");
  expect(await readDocument(`<p>Before<img src="data:image/jpeg;base64,${encoded}"><p>After`)).toMatchObject({
    text: "Before\n\nAfter",
    losses: [{ code: "unreadPicture" }],
  });
});

test.for(["\x07", "\0"])("a stray %j does not keep a text from being read", async (control) => {
  expect(await textOf(`Build done${control} at noon\n`)).toBe("Build done at noon");
});

test.for([48, 57, 64])("ids of %i bytes in base64 are no file", async (outputLength) => {
  const ids = Array.from({ length: 30 }, (_, n) =>
    createHash("shake128", { outputLength }).update(`${n}`).digest("base64"),
  );
  expect(await readDocument(ids.join("\n"))).toMatchObject({ text: ids.join("\n"), losses: [] });
});

describe("a text that names no encoding", () => {
  test.for([
    ["Shift JIS", "956996bc2c909497ca0d0a8994954d2c31320d0a", "| 品名 | 数量 |"],
    ["GBK", "c3fbb3c62ccafdc1bf0d0ac7a6b1ca2c31320d0a", "| 名称 | 数量 |"],
    ["Windows' Cyrillic", "c4eee1f0fbe920e4e5edfc2c20e4f0f3e7fcff", "Добрый день, друзья"],
  ])("is read in %s, however short", async ([, hex, start]) => {
    const { text, losses } = await readDocument(Buffer.from(hex, "hex"));
    expect([text.split("\n")[0], losses]).toEqual([start, []]);
  });

  test("is a loss where the guess is unsure", async () => {
    expect(await readDocument(Buffer.from("Item,Price\nTea,£3.50\n", "latin1"))).toMatchObject({
      text: expect.stringContaining("£3.50"),
      losses: [{ code: "guessedEncoding", message: expect.stringContaining("windows-1252") }],
    });
  });
});
