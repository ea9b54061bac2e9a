import { describe, expect, test } from "vitest";
import {
  docxParts,
  openDocumentOf,
  paragraph,
  pptxParts,
  run,
  shape,
  xlsxParts,
  zipOf,
} from "../support/documents/office.ts";
import { readDocument, textOf } from "../support/documents/read.ts";

describe("Word", () => {
  const word = (body, linked) => textOf(zipOf(docxParts(body, linked)));

  test("has headings by style, and lists with their own numbers", async () => {
    const styles = `<w:styles><w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style>
      <w:style w:styleId="Mine"><w:basedOn w:val="Titre2"/></w:style></w:styles>`;
    const level = (depth, format, pattern) =>
      `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;
    const numbering = `<w:numbering><w:abstractNum w:abstractNumId="0">${level(0, "decimal", "%1.")}${level(1, "lowerLetter", "%1(%2)")}
      </w:abstractNum><w:num w:numId="5"><w:abstractNumId w:val="0"/></w:num></w:numbering>`;
    const items = [0, 1, 1, 0, 1].map((depth) =>
      paragraph("x", `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="5"/></w:numPr>`),
    );
    expect(await word(paragraph("Terms", '<w:pStyle w:val="Mine"/>') + items.join(""), { styles, numbering })).toBe(
      "## Terms\n\n1. x\n   1(a) x\n   1(b) x\n2. x\n   2(a) x",
    );
  });

  test("keeps cells in their columns beside a merged one", async () => {
    const cell = (text, span = 1) => `<w:tc><w:tcPr><w:gridSpan w:val="${span}"/></w:tcPr>${paragraph(text)}</w:tc>`;
    const table = `<w:tbl><w:tr>${cell("a")}${cell("b|c")}${cell("d")}</w:tr><w:tr>${cell("Total", 2)}${cell("9")}</w:tr></w:tbl>`;
    expect(await word(table)).toBe("| a | b\\|c | d |\n| --- | --- | --- |\n| Total | Total | 9 |");
  });

  test("marks changes, and reads a text box once, headers, notes, links and check boxes", async () => {
    const box = `<w:txbxContent>${paragraph("Boxed")}</w:txbxContent>`;
    const body = `<w:p>${run("Pay ")}<w:del><w:r><w:delText>5</w:delText></w:r></w:del><w:ins>${run("6")}</w:ins>
      <w:footnoteReference w:id="2"/>${run(" ")}<w:hyperlink r:id="r3">${run("here")}</w:hyperlink></w:p>
      <w:p><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:p>
      <w:p><w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData><w:instrText>DDE x</w:instrText>${run("Agreed")}</w:p>`;
    const footnotes = `<w:footnotes><w:footnote w:type="separator" w:id="0"><w:p/></w:footnote><w:footnote w:id="2">${paragraph("In euros")}</w:footnote></w:footnotes>`;
    expect(await word(body, { header: `<w:hdr>${paragraph("Draft")}</w:hdr>`, footnotes })).toBe(
      "Draft\n\nPay ~~5~~<ins>6</ins>[^2] [here](https://example.com/)\n\nBoxed\n\n[x] Agreed\n\n[^2]: In euros",
    );
  });

  test("warns of a file inside it", async () => {
    const { warnings } = await readDocument(zipOf(docxParts(paragraph("See the sheet."), { oleObject: "x" })));
    expect(warnings).toEqual([expect.stringContaining("embedded files")]);
  });
});

describe("Excel", () => {
  const formats = [0, 14, 164, 10, 165, 46, 166].map((id) => `<xf numFmtId="${id}"/>`).join("");
  const styles = `<numFmts><numFmt numFmtId="164" formatCode="dd/mm/yy\\ hh:mm"/><numFmt numFmtId="165" formatCode="00000"/>
    <numFmt numFmtId="166" formatCode=";;;"/></numFmts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs>${formats}</cellXfs>`;
  const row = (...cells) =>
    `<row>${cells.map(([attributes, value]) => `<c ${attributes}><v>${value}</v></c>`).join("")}</row>`;

  test("shows dates as dates, and other values as the sheet does", async () => {
    const values = ["0.30000000000000004", 45323, 45323.5625, 0.125, 1067, 1.5, 7].map((value, style) => [
      `s="${style}"`,
      value,
    ]);
    const text = await textOf(
      zipOf(xlsxParts({ 'name="A"': row(...values, ['t="b"', 1], ['t="e"', "#N/A"]) }, { styles })),
    );
    expect(text).toContain(
      "| 0.3 | 2024-02-01 | 2024-02-01 13:30:00 | 12.50% | 01067 | 36:00:00 | [Hidden: 7] | TRUE | #N/A |",
    );
  });

  test("counts from 1904 where the workbook does", async () => {
    const parts = xlsxParts({ 'name="A"': row(['s="1"', 43861]) }, { styles, properties: 'date1904="1"' });
    expect(await textOf(zipOf(parts))).toBe("# A\n\n2024-02-01");
  });

  test("gives every sheet as a page, a hidden one too, with far cells in their columns", async () => {
    const strings = "<si><r><t>Te</t></r><r><t>a</t></r><rPh><t>tee</t></rPh></si>";
    const sheets = {
      'name="Far"': row(['r="A1" t="s"', 0], ['r="XFD1"', 1]) + row(['r="XFD1048576"', 2]),
      'name="Old" state="hidden"': '<row><c t="inlineStr"><is><t>Gone</t></is></c></row>',
    };
    expect(await readDocument(zipOf(xlsxParts(sheets, { strings })))).toMatchObject({
      text: "# Far\n\n| Tea | 1 |\n| --- | --- |\n|  | 2 |\n\n# Old (hidden)\n\nGone",
      pageCount: 2,
      pages: [
        { page: 1, offset: 0, source: "text" },
        { page: 2, offset: 43 },
      ],
    });
  });

  test("gives a long sheet whole, though its rows come faster than they are taken", async () => {
    const rows = Array.from({ length: 10_000 }, (_, index) => row(["", index], ["", 1])).join("");
    expect(await readDocument(zipOf(xlsxParts({ 'name="A"': rows })))).toMatchObject({
      text: expect.stringMatching(/\| 9999 \| 1 \|$/),
      warnings: [],
    });
  });

  test("stops a long sheet at maxChars, with its table whole so far", async () => {
    const rows = Array.from({ length: 5000 }, (_, index) => row(["", index], ["", 1])).join("");
    const text = await textOf(zipOf(xlsxParts({ 'name="A"': rows })), { maxChars: 1000 });
    expect(text).toMatch(/^# A\n\n\| 0 \| 1 \|\n\| --- \| --- \|\n\| 1 \| 1 \|.{950,970}$/s);
  });
});

test("PowerPoint's slides come in the order shown, with their speaker notes", async () => {
  const goals =
    shape('type="title"', "Goals") +
    shape('idx="1"', "Ship", '<a:pPr lvl="1"/>By May', "<a:pPr><a:buNone/></a:pPr>Thanks");
  const slides = [{ shapes: goals, notes: "Mention the budget" }, { shapes: shape('type="subTitle"', "The end") }];
  expect(await readDocument(zipOf(pptxParts(slides)))).toMatchObject({
    text: "# Slide 1\n\n## Goals\n\n- Ship\n   - By May\n\nThanks\n\n### Speaker notes\n\nMention the budget\n\n# Slide 2\n\nThe end",
    pageCount: 2,
  });
});

describe("OpenDocument", () => {
  test("a text has its headings, lists and notes", async () => {
    const styles =
      '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="I" style:num-suffix="."/></text:list-style>';
    const item = (text, more = "") => `<text:list-item><text:p>${text}</text:p>${more}</text:list-item>`;
    const note =
      "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Soon</text:p></text:note-body></text:note>";
    const body = `<text:h text:outline-level="2">Plan</text:h><text:list text:style-name="L">
      ${item("Ask", `<text:list>${item("Nicely")}</text:list>`)}${item(`Go${note}`)}</text:list>`;
    expect(await textOf(openDocumentOf("text", body, { styles }))).toBe(
      "## Plan\n\nI. Ask\n   - Nicely\nII. Go [Note: Soon]",
    );
  });

  test("a sheet repeats its filled cells, and not its million empty rows", async () => {
    const date = '<table:table-cell office:date-value="2024-02-01"><text:p>01/02/24</text:p></table:table-cell>';
    const cells = (count, text = "") =>
      `<table:table-cell table:number-columns-repeated="${count}">${text}</table:table-cell>`;
    const rows = (count, all) => `<table:table-row table:number-rows-repeated="${count}">${all}</table:table-row>`;
    const sheet = `<table:table table:name="A">${rows(2, date + cells(900) + cells(2, "<text:p>7</text:p>"))}${rows(1e6, cells(16_384))}</table:table>`;
    expect(await textOf(openDocumentOf("spreadsheet", sheet))).toBe(
      "# A\n\n| 2024-02-01 | 7 | 7 |\n| --- | --- | --- |\n| 2024-02-01 | 7 | 7 |",
    );
  });

  test("slides past maxPages are counted and left", async () => {
    const slide =
      "<draw:page><text:p>Hi</text:p><presentation:notes><text:p>Smile</text:p></presentation:notes></draw:page>";
    expect(await readDocument(openDocumentOf("presentation", slide.repeat(3)), { maxPages: 1 })).toMatchObject({
      text: "# Slide 1\n\nHi\n\n### Speaker notes\n\nSmile",
      pageCount: 3,
      warnings: [expect.stringContaining("first 1 of 3")],
    });
  });
});
