import { utils, write } from "cfb";
import { describe, expect, test } from "vitest";
import { openDocumentOf, xlsxParts, zipOf } from "../support/documents/office.ts";
import { parseHere } from "../support/documents/parse.ts";

const xlsxOf = (rest, styles = "") =>
  zipOf(xlsxParts({ 'name="A"': `<sheetData><row><c><v>7</v></c></row></sheetData>${rest}` }, { styles }));

const words = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
const counted = (text) => Buffer.concat([words(text.length), Buffer.of(1), Buffer.from(text, "utf16le")]);
const record = (type, ...data) => Buffer.concat([words(type, Buffer.concat(data).length), ...data]);

function xlsOf(...records) {
  const [start, end] = [record(0x809, words(0x600, 5)), record(0x0a)];
  const book = (sheetAt) => Buffer.concat([start, record(0x85, words(sheetAt, 0, 0, 1), Buffer.from("A")), end]);
  const seven = record(0x27e, words(0, 0, 0, (7 << 2) | 2, 0));
  const file = utils.cfb_new();
  utils.cfb_add(file, "Workbook", Buffer.concat([book(book(0).length), start, seven, ...records, end]));
  return write(file, { type: "buffer" });
}

function odsOf(styles, master = "") {
  const cell = '<table:table-cell table:style-name="C"><text:p>7</text:p></table:table-cell>';
  const sheet = `<table:table table:name="A" table:style-name="T"><table:table-row>${cell}</table:table-row></table:table>`;
  const shared = `<office:document-styles><office:styles>${styles}
    <style:style style:name="T" style:family="table" style:master-page-name="M"/></office:styles>
    <office:master-styles><style:master-page style:name="M">${master}</style:master-page></office:master-styles></office:document-styles>`;
  return openDocumentOf("spreadsheet", sheet, { more: { "styles.xml": shared } });
}

describe("a sheet's header and footer", () => {
  test.for([
    ['&L&"Arial,Bold"&14&KFF0000DRAFT&C&BR&&D&B in &K01+000EUR', "DRAFT\n\nR&D in EUR\n\n"],
    ["&C&A&RPage &P of &N", ""],
    ["&L- &P -&C&P/&N&R&D &T&G", ""],
    ["Confidential, Seite &P+1 von &N", "Confidential\n\n"],
    ["Page &P - Draft", "Draft\n\n"],
    ["&SDraft&S Final", "~~Draft~~ Final\n\n"],
  ])("%s in XLSX", async ([codes, text]) => {
    const header = `<headerFooter><oddHeader>${codes.replaceAll("&", "&amp;")}</oddHeader></headerFooter>`;
    expect((await parseHere(xlsxOf(header), "xlsx")).text).toBe(`# A\n\n${text}7`);
  });

  const xlsx = xlsxOf(`<customSheetViews><customSheetView><headerFooter><oddHeader>Old</oddHeader></headerFooter>
    </customSheetView></customSheetViews><headerFooter differentFirst="1"><oddHeader>Draft</oddHeader>
    <oddFooter>Until May</oddFooter><evenHeader>Off</evenHeader><firstHeader>Cover</firstHeader>
    <firstFooter>Until May</firstFooter></headerFooter>`);
  const xls = xlsOf(
    record(0x14, counted("&CDraft")),
    record(0x15, counted("&LUntil May&R&P")),
    record(0x89c, Buffer.alloc(28), words(2, 3, 0, 5, 0), counted("Off"), counted("Cover")),
    record(0x14),
  );
  const ods = odsOf(
    "",
    `<style:header><style:region-left><text:p><text:sheet-name>???</text:sheet-name></text:p></style:region-left>
    <style:region-right><text:p>Draft</text:p></style:region-right></style:header>
    <style:header-left style:display="false"><text:p>Off</text:p></style:header-left>
    <style:header-first><text:p>Cover</text:p></style:header-first>
    <style:footer><text:p>Until<text:s/>May</text:p><text:p>Page <text:page-number>1</text:page-number></text:p></style:footer>`,
  );
  test.for(Object.entries({ xlsx, xls, ods }))("stand around its cells in %s, if switched on", async ([type, file]) => {
    expect(await parseHere(file, type)).toMatchObject({ text: "# A\n\nDraft\n\nCover\n\n7\n\nUntil May", losses: [] });
  });

  test("are given for a sheet with no cells", async () => {
    const sheet = "<sheetData/><headerFooter><oddFooter>Draft</oddFooter></headerFooter>";
    expect((await parseHere(zipOf(xlsxParts({ 'name="A"': sheet })), "xlsx")).text).toBe("# A\n\nDraft");
  });
});

describe("a conditional rule", () => {
  const inXlsx = (format) =>
    xlsxOf(
      '<conditionalFormatting sqref="A1"><cfRule dxfId="1"/></conditionalFormatting>',
      `<dxfs><dxf><font><strike/></font></dxf><dxf>${format}</dxf></dxfs>`,
    );
  const extended = xlsxOf(`<extLst><ext><x14:conditionalFormatting><x14:cfRule><x14:dxf><font><strike/></font></x14:dxf>
    </x14:cfRule><xm:sqref>A1</xm:sqref></x14:conditionalFormatting></ext></extLst>`);
  function inXls(parts, style = 0, unchanged = 0) {
    const font = Buffer.alloc(118);
    [font[68], font[88]] = [style, unchanged];
    return xlsOf(record(0x1b1, words(2, 0, 0, 0, parts, 0), font));
  }
  const inOds = (attributes, properties) =>
    odsOf(`<style:style style:name="C" style:family="table-cell"><style:map style:apply-style-name="R"/></style:style>
      <style:style style:name="R" style:family="table-cell" ${attributes}><style:text-properties ${properties}/></style:style>`);

  test.for([
    ["strikes out", "xlsx", inXlsx("<font><strike/></font>")],
    ["strikes out by another sheet's values", "xlsx", extended],
    ["formats numbers", "xlsx", inXlsx('<numFmt numFmtId="9" formatCode="0%"/>')],
    ["strikes out", "xls", inXls(0x400, 0x80)],
    ["formats numbers", "xls", inXls(0x200)],
    ["strikes out", "ods", inOds("", 'style:text-line-through-style="solid"')],
    ["formats numbers", "ods", inOds('style:data-style-name="N"', "")],
  ])("that %s in %s is a loss", async ([, type, file]) => {
    expect((await parseHere(file, type)).losses).toMatchObject([{ code: "unreadContent", pages: [1] }]);
  });

  test.for([
    ["xlsx", inXlsx('<font><strike val="0"/><color rgb="FFFF0000"/></font>')],
    ["xls", inXls(0x400, 0x80, 0x80)],
    ["ods", inOds("", 'fo:color="#ff0000"')],
  ])("that only colours in %s is none", async ([type, file]) => {
    expect(await parseHere(file, type)).toMatchObject({ text: "# A\n\n7", losses: [] });
  });
});
