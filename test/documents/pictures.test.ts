import { describe, expect, test } from "vitest";
import { docxParts, paragraph, zipOf } from "../support/documents/office.ts";
import { box, line, outlined, pdfOf, printed } from "../support/documents/pdf.ts";
import { after, before, codeOf, enlarged, pdfPicture, pictured, wordPicture } from "../support/documents/pictured.ts";
import { fixture, noOcr, readDocument } from "../support/documents/read.ts";
import { greyPng } from "../support/pictures.ts";
import { ocrTools } from "../support/pp-ocr.ts";

const { "pp-ocr": tools } = await ocrTools();
const account = "Account 7741 2208";
const label = await printed([account], 480, 120);
const address = "https://example.org/pay?ref=4711";
const code = await codeOf(address);
const formats = Object.entries(pictured);

describe.for(formats)("in %s", ([, fileWith]) => {
  test("a small picture's text stands in its place", async () => {
    const { text, losses } = await readDocument(fileWith(label, { inches: 1.5 }), { tools });
    expect(text).toMatch(new RegExp(`${before}\n\n#* ?${account}\n\n.*${after}`, "s"));
    expect(losses).toEqual([]);
  });

  test("one that is not read is a loss, and an icon is none", async () => {
    expect((await readDocument(fileWith(label), noOcr)).losses).toMatchObject([{ code: "unreadPicture" }]);
    expect((await readDocument(fileWith(label, { inches: 0.25 }), noOcr)).losses).toEqual([]);
  });

  test("a code of a badge's size is read with no OCR", async () => {
    const { text, codes } = await readDocument(fileWith(enlarged(code, 4), { inches: 0.5 }), noOcr);
    expect(text).toContain(`QR code: ${address}`);
    expect(codes).toMatchObject([{ format: "QRCode", text: address }]);
  });
});

test.for(["DOCX", "RTF", "ODT"])("what is cropped away in %s is not read", async (format) => {
  const picture = await printed([account, "", "", "", "Secret 9090"], 480, 420);
  const { text } = await readDocument(pictured[format](picture, { cropped: 0.5 }), { tools });
  expect(text).toContain(account);
  expect(text).not.toContain("9090");
});

test("nor is what a PDF paints over", async () => {
  const picture = await printed([account, "", "", "", "Secret 9090"], 480, 420);
  const content = line(before, 72, 300) + pdfPicture(picture) + box(72, 430, 216, 70);
  const { text } = await readDocument(pdfOf([{ picture, content }]), { tools });
  expect(text).toContain(account);
  expect(text).not.toContain("9090");
});

test("a description does not stand in for a picture's text", async () => {
  const { text } = await readDocument(pictured.DOCX(label, { description: "Our account" }), { tools });
  expect(text).toMatch(new RegExp(`\\[Picture: Our account\\]\n\n#* ?${account}`));
});

test("a picture that is all of a document is read, however small", async () => {
  const file = zipOf(docxParts(wordPicture(label, { inches: 0.25 }), { image: greyPng(label) }));
  expect((await readDocument(file, { tools })).text).toContain(account);
});

test("a picture in a cell is its value", async () => {
  const row = (name, content) => `<w:tr><w:tc>${paragraph(name)}</w:tc><w:tc>${content}</w:tc></w:tr>`;
  const table = `<w:tbl>${row("Club", paragraph("Pay to"))}${row("Garden", wordPicture(label))}</w:tbl>`;
  const { text } = await readDocument(zipOf(docxParts(table, { image: greyPng(label) })), { tools });
  expect(text).toMatch(new RegExp(`\\| Garden \\| +${account} +\\|$`));
});

describe("a picture on each page of a PDF", () => {
  const pages = (top, inches) =>
    pdfOf(
      [1, 2, 3].map(() => ({ picture: label, content: line(before, 72, 300) + pdfPicture(label, { inches }, top) })),
    );

  test("is given once", async () => {
    expect((await readDocument(pages(320, 5), { tools })).text.split(account)).toHaveLength(2);
  });

  test("is a logo at their head, and needs no OCR", async () => {
    expect((await readDocument(pages(30, 2), noOcr)).losses).toEqual([]);
  });
});

test.for([
  ["a strip at a page's head", 3.5, 30],
  ["a small picture at its foot", 2, 730],
])("%s is no logo", async ([, inches, top]) => {
  const file = pdfOf([{ picture: label, content: line(before, 72, 300) + pdfPicture(label, { inches }, top) }]);
  expect((await readDocument(file, { tools })).text).toContain(account);
});

describe("a letterhead of a logo's size", async () => {
  const picture = await printed(["Garden Club", account, "Call 030 555 0199"], 480, 200);

  test.for([
    ["PDF", pdfOf([{ picture, content: line(before, 72, 300) + pdfPicture(picture, { inches: 2.8 }, 30) }])],
    ["DOCX", pictured.DOCX(picture, { inches: 2.8, description: "logo" })],
  ])("is read in %s, or else is a loss", async ([, file]) => {
    expect((await readDocument(file, { tools })).text).toContain(account);
    const { losses } = await readDocument(file, { tools: { ocrModelsPath: "/missing", tesseractPath: "/missing" } });
    expect(losses).toMatchObject([{ code: "unreadPicture" }]);
  });
});

describe("in a PDF with text of its own", () => {
  test("a stamp is read", async () => {
    const drawn = line(account, 10, 772, 18);
    const look = `<< /Subtype /Form /BBox [0 0 220 60] /Resources << /Font << /Plain 3 0 R >> >> /Length ${drawn.length} >>\nstream\n${drawn}\nendstream`;
    const entries = "/Annots [<< /Type /Annot /Subtype /Stamp /Rect [72 300 292 360] /AP << /N 4 0 R >> >>]";
    expect((await readDocument(pdfOf([{ content: line(before), entries }], "", [look]), { tools })).text).toContain(
      account,
    );
  });

  test.for([
    ["each", (paths) => paths.map((path) => `${path} f\n`).join("")],
    ["all", (paths) => `${paths.join("\n")} f\n`],
  ])("letters that are drawn as shapes are read, with a path for %s", async ([, fill]) => {
    const file = pdfOf([line(before) + fill(await outlined(account, 72, 300, 14)) + line(after, 72, 600)]);
    expect((await readDocument(file, { tools })).text).toMatch(new RegExp(`${before}\n\n#* ?${account}\n\n${after}`));
  });

  test("a picture that was added to a searchable scan is read, and the scan is not", async () => {
    const scan = `q 612 0 0 400 0 392 cm /Picture Do Q\nq 3 Tr ${line(before)} Q\n`;
    const file = pdfOf([{ picture: label, content: scan + pdfPicture(label, {}, 500) }]);
    expect((await readDocument(file, { tools })).text).toMatch(new RegExp(`^${before}\n\n#* ?${account}$`));
  });
});

describe("a Windows metafile", () => {
  const inRtf = (file, kind = "emfblip") =>
    `{\\rtf1 Hi\\par{\\pict\\${kind}\\picwgoal5000\\pichgoal5000 ${file.toString("hex")}}}`;

  test.for(["table.emf", "table.wmf"])("gives its own words, with no OCR: %s", async (name) => {
    expect(await readDocument(inRtf(fixture(name)), noOcr)).toMatchObject({
      text: "Hi\n\n| Item | Paid out | Paid in |\n| --- | --- | --- |\n| Seeds and bulbs | 20.50 |  |\n| Café |  | 75.00 |\n| Twine | 5.00 |  |",
      losses: [],
    });
  });

  test("gives none that are cropped away", async () => {
    const { text } = await readDocument(inRtf(fixture("table.emf"), "emfblip\\piccropb4650"), noOcr);
    expect(text).toContain("Paid in");
    expect(text).not.toContain("Twine");
  });

  test("that wraps a bitmap, as WordPad's do, is read by OCR", async () => {
    const { width, height, pixels } = label;
    const head = Buffer.alloc(18 + 6 + 22 + 40);
    head.write("010009000003", "hex");
    head.writeUInt32LE((head.length - 18 + 3 * pixels.length) / 2, 18);
    head.writeUInt16LE(0xf43, 22);
    for (const [at, value] of [40, width, -height, 0x18_0001].entries()) head.writeInt32LE(value, 46 + 4 * at);
    const file = Buffer.concat([head, Buffer.from([...pixels].flatMap((level) => [level, level, level]))]);
    expect((await readDocument(inRtf(file, "wmetafile8"), { tools })).text).toContain(account);
  });

  test("that is cut short is a loss", async () => {
    const { losses } = await readDocument(inRtf(fixture("table.emf").subarray(0, 3000)), noOcr);
    expect(losses).toMatchObject([{ code: "unreadPicture" }]);
  });
});

test("a picture that is only linked to is a loss", async () => {
  const { losses } = await readDocument('<p>Hi<img src="https://example.org/a.png" width=300 height=200>', noOcr);
  expect(losses).toMatchObject([{ code: "unreadPicture", advice: expect.stringContaining("linked") }]);
});

test.for([
  ["QRCode", 2, "QR code"],
  ["Code128", 40, "Barcode"],
])("a %s that a PDF draws as shapes is read", async ([format, high, name]) => {
  const { width, pixels } = await codeOf("RF18 5390 0754", format);
  const shapes = [...pixels.subarray(0, high > 2 ? width : undefined)].map((level, at) =>
    level ? "" : box(72 + 2 * (at % width), 320 + high * Math.floor(at / width), 2, high),
  );
  const { text, codes } = await readDocument(pdfOf([line("Cover"), line(before) + shapes.join("")]), noOcr);
  expect(text).toBe(`Cover\n\n${before}\n\n${name}: RF18 5390 0754`);
  expect(codes).toMatchObject([{ format, page: 2 }]);
});
