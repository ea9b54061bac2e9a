// Small files that each use many of a format's ways to say something, with the text that a reader would see.
import { docxParts, openDocumentOf, paragraph, pptxParts, relations, run, xlsxParts, zipOf } from "./office.ts";

const styled = (properties, text) => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const field = (instruction, result = "") =>
  `<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>${instruction}</w:instrText></w:r>${
    result && `<w:r><w:fldChar w:fldCharType="separate"/></w:r>${run(result)}`
  }<w:r><w:fldChar w:fldCharType="end"/></w:r>`;
const math = (text) => `<m:r><m:t>${text}</m:t></m:r>`;
const equation = `<m:oMath><m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:sub>${math("i=1")}</m:sub><m:sup>${math("n")}</m:sup><m:e><m:f>
  <m:num><m:rad><m:deg>${math(3)}</m:deg><m:e>${math("x")}</m:e></m:rad></m:num>
  <m:den><m:sSup><m:e><m:d><m:e>${math("a+b")}</m:e></m:d></m:e><m:sup>${math(2)}</m:sup></m:sSup></m:den></m:f></m:e></m:nary></m:oMath>`;
const latex = String.raw`$\sum_{i=1}^n{\frac{\sqrt[3]{x}}{(a+b)^2}}$`;
const mathMl =
  "<math><mi>s</mi><mo>=</mo><mfrac><msqrt><mn>49</mn></msqrt><msup><mi>a</mi><mn>12</mn></msup></mfrac></math>";
const mathMlLatex = String.raw`$s=\frac{\sqrt{49}}{a^{12}}$`;

const wordItem = (list, text, depth = 0, mark = "") =>
  paragraph(text, `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>${mark}`);
const wordLevel = (depth, format, pattern) =>
  `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;
const wordRow = (properties, ...cells) =>
  `<w:tr><w:trPr>${properties}</w:trPr>${cells.map((text) => `<w:tc>${paragraph(text)}</w:tc>`).join("")}</w:tr>`;

const wordStyles = zipOf(
  docxParts(
    `<w:p>${styled('<w:rStyle w:val="Gone"/>', "old")}${styled('<w:rStyle w:val="Gone"/><w:strike w:val="0"/>', " kept")}</w:p>
    ${paragraph("Aside", '<w:pStyle w:val="Secret"/>')}
    <w:p>${run("50 ")}${styled('<w:rFonts w:ascii="Symbol"/>', "m")}${run("g ")}<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>${field('SYMBOL 163 \\f "Symbol"')}</w:p>
    <w:p>${field('HYPERLINK "https://example.org/" \\l "top"', "Site")}${run(" ")}${equation}</w:p>
    <w:p><w:pPr><w:shd w:val="clear" w:fill="000080"/></w:pPr>${styled('<w:color w:val="FFFFFF"/>', "Banner")}</w:p>
    <w:p><w:r><w:pict><v:shape><v:textpath string="Cancelled"/></v:shape></w:pict></w:r></w:p>
    <w:tbl><w:tblPr><w:tblStyle w:val="Dark"/><w:tblLook w:val="0060"/></w:tblPr>
    ${wordRow("", "Item", "Cost")}${wordRow("<w:del/>", "Tea", "3")}${wordRow("<w:ins/>", "Jam", "4")}${wordRow("", "Bid", "900")}</w:tbl>`,
    {
      styles: `<w:styles><w:style w:styleId="Base"><w:rPr><w:strike/></w:rPr></w:style><w:style w:styleId="Gone"><w:basedOn w:val="Base"/></w:style>
      <w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:type="table" w:styleId="Dark">
      <w:tblStylePr w:type="firstRow"><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:tcPr><w:shd w:fill="000000"/></w:tcPr></w:tblStylePr>
      <w:tblStylePr w:type="lastRow"><w:rPr><w:color w:val="000000"/></w:rPr><w:tcPr><w:shd w:fill="000000"/></w:tcPr></w:tblStylePr></w:style></w:styles>`,
    },
  ),
);

const wordLists = zipOf(
  docxParts(
    [
      wordItem(1, "a"),
      wordItem(1, "b", 1),
      wordItem(1, "c", 1),
      wordItem(1, "gone", 0, "<w:rPr><w:del/></w:rPr>"),
      wordItem(2, "d"),
      wordItem(3, "e"),
      wordItem(1, "f"),
    ].join(""),
    {
      numbering: `<w:numbering><w:abstractNum w:abstractNumId="0"><w:styleLink w:val="Steps"/>${wordLevel(0, "chineseCounting", "第%1条")}${wordLevel(1, "russianLower", "%2)")}</w:abstractNum>
      <w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="Steps"/></w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>
      <w:num w:numId="3"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="109"/></w:lvlOverride></w:num></w:numbering>`,
    },
  ),
);

const text = (name, value, style = 0) => `<c r="${name}" s="${style}" t="inlineStr"><is><t>${value}</t></is></c>`;
const number = (name, value, style = 0) => `<c r="${name}" s="${style}"><v>${value}</v></c>`;
const workbook = zipOf({
  ...xlsxParts(
    {
      'name="A"': `<cols><col min="3" max="3" hidden="1"/></cols><sheetData>
      <row r="1">${text("A1", "Item", 4)}${text("B1", "Cost")}${text("C1", "Margin")}</row>
      <row r="2">${text("A2", "Power")}${number("B2", -1234.5, 1)}${number("C2", 7)}</row>
      <row r="3" hidden="1">${text("A3", "Gift")}${number("B3", 33.333, 2)}</row>
      <row r="5">${text("A5", "Rug", 3)}${text("B5", "Bid", 5)}</row><row r="6">${text("A6", "Rank first", 4)}${text("B6", "m", 6)}</row></sheetData>
      <conditionalFormatting sqref="A1:C1"/><hyperlinks><hyperlink ref="A2" r:id="r1"/></hyperlinks>`,
    },
    {
      styles: `<numFmts><numFmt numFmtId="164" formatCode="#,##0.00;[Red]#,##0.00"/></numFmts>
      <fonts><font/><font><strike/></font><font><color theme="0"/></font><font><name val="Symbol"/></font></fonts>
      <fills><fill/><fill><patternFill patternType="solid"><fgColor indexed="8"/></patternFill></fill></fills>
      <cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="39"/><xf fontId="1"/><xf fontId="2"/><xf fillId="1"/><xf fontId="3"/></cellXfs>`,
    },
  ),
  "xl/_rels/workbook.xml.rels": relations(
    ["worksheet", "sheet0.xml"],
    ["styles", "styles.xml"],
    ["theme", "theme.xml"],
  ),
  "xl/_rels/sheet0.xml.rels": relations(["hyperlink", "https://example.org/"]),
  "xl/theme.xml":
    '<a:theme><a:clrScheme name="x"><a:lt1><a:sysClr val="window" lastClr="FFFFFF"/></a:lt1></a:clrScheme></a:theme>',
});

const fill = (colour) => `<a:solidFill><a:srgbClr val="${colour}"/></a:solidFill>`;
const box = ([left, top, width = 300, height = 50], paragraphs = "", { look = "", identity = "" } = {}) =>
  `<p:sp><p:nvSpPr>${identity}</p:nvSpPr><p:spPr><a:xfrm><a:off x="${left}" y="${top}"/><a:ext cx="${width}" cy="${height}"/></a:xfrm>${look}</p:spPr><p:txBody>${paragraphs}</p:txBody></p:sp>`;
const words = (value, look = "", layout = "") =>
  `<a:p><a:pPr>${layout}</a:pPr><a:r><a:rPr>${look}</a:rPr><a:t>${value}</a:t></a:r></a:p>`;
const letters = '<a:buAutoNum type="alphaLcParenR" startAt="2"/>';
const points = (values) =>
  values.map((value, index) => (value === "" ? "" : `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`)).join("");
const numbers = (name, values, format = "General") =>
  `<c:${name}><c:numCache><c:formatCode>${format}</c:formatCode>${points(values)}</c:numCache></c:${name}>`;
const series = (name, content) => `<c:ser><c:tx>${points([name])}</c:tx>${content}</c:ser>`;
const slides = zipOf({
  ...pptxParts([
    {
      shapes:
        box([600, 100], words("Fires")) +
        box([0, 0], words("Allowed")) +
        box([600, 0], words("Forbidden")) +
        box([0, 100], words("Picnics")),
    },
    {
      shapes: [
        box([0, 0], "", { look: fill("000080") }) + box([0, 0], words("Banner", fill("FFFFFF"))),
        box([0, 100], words("Bid")) + box([0, 100], "", { look: fill("000000") }),
        box([0, 200], words("Draft"), { identity: '<p:cNvPr hidden="1"/>' }),
        box([0, 300], words("Old"), { identity: '<p:nvPr><p:ph idx="1"/></p:nvPr>' }),
        box([0, 400], words("b", "", letters) + words("c", '<a:latin typeface="Symbol"/>', letters)),
        box(
          [0, 500],
          `<a:p><mc:AlternateContent><mc:Choice><a14:m>${equation}</a14:m></mc:Choice><mc:Fallback/></mc:AlternateContent></a:p>`,
        ),
      ].join(""),
    },
    { shapes: '<p:graphicFrame><c:chart r:id="r1"/></p:graphicFrame>' },
  ]),
  "ppt/slides/_rels/slide2.xml.rels": relations(["slideLayout", "../layout.xml"]),
  "ppt/layout.xml": `<p:sldLayout>${box([0, 0], '<a:lstStyle><a:lvl1pPr><a:buNone/><a:defRPr strike="sngStrike"/></a:lvl1pPr></a:lstStyle>', { identity: '<p:nvPr><p:ph idx="1"/></p:nvPr>' })}</p:sldLayout>`,
  "ppt/slides/_rels/slide1.xml.rels": relations(["chart", "../chart.xml"]),
  "ppt/chart.xml": `<c:chartSpace>
    ${series("Crates", `<c:errBars><c:errBarType val="plus"/>${numbers("plus", [1, 2])}</c:errBars><c:cat><c:lvl>${points(["Apples", "Pears"])}</c:lvl><c:lvl>${points(["North"])}</c:lvl></c:cat>${numbers("val", [11, 22])}`)}
    ${series("Oak", numbers("xVal", [45717], "d/m/yy") + numbers("yVal", [0.25], "0%") + numbers("bubbleSize", [9]))}</c:chartSpace>`,
});

const odfStyle = (name, family, content, parent = "") =>
  `<style:style style:name="${name}" style:family="${family}" style:parent-style-name="${parent}">${content}</style:style>`;
const odfItem = (value, start = "") => `<text:list-item ${start}><text:p>${value}</text:p></text:list-item>`;
const odfText = openDocumentOf(
  "text",
  `<text:tracked-changes><text:changed-region text:id="a"><text:deletion><office:change-info><dc:creator>A</dc:creator></office:change-info><text:p>30</text:p></text:deletion></text:changed-region>
  <text:changed-region text:id="b"><text:insertion/></text:changed-region></text:tracked-changes>
  <text:h text:outline-level="1">Money</text:h><text:h text:outline-level="2">Fees</text:h>
  <text:p>In <text:change text:change-id="a"/><text:change-start text:change-id="b"/>120<text:change-end text:change-id="b"/> days</text:p>
  <text:p text:style-name="Gone">Old</text:p><text:section text:display="none"><text:p>Aside</text:p></text:section>
  <text:list text:style-name="L">${odfItem("a")}${odfItem("b", 'text:start-value="10"')}${odfItem("c")}</text:list>
  <text:p>50 <text:span text:style-name="Greek">m</text:span>g <draw:frame><draw:object xlink:href="./Object 1"/><draw:image xlink:href="./view"/></draw:frame></text:p>`,
  {
    styles: `<office:automatic-styles>${odfStyle("Gone", "paragraph", "", "Base")}${odfStyle("Greek", "text", '<style:text-properties style:font-name="Symbol"/>')}
    <text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/></text:list-style></office:automatic-styles>`,
    more: {
      "Object 1/content.xml": mathMl,
      "styles.xml": `<office:document-styles><office:styles>${odfStyle("Base", "paragraph", '<style:text-properties style:text-line-through-style="solid"/>')}
      <text:outline-style>${[1, 2].map((level) => `<text:outline-level-style text:level="${level}" style:num-format="1" text:display-levels="${level}"/>`).join("")}</text:outline-style></office:styles></office:document-styles>`,
    },
  },
);

const odfCell = (value, attributes = "") =>
  `<table:table-cell ${attributes}><text:p>${value}</text:p></table:table-cell>`;
const odfSheet = openDocumentOf(
  "spreadsheet",
  `<table:table table:name="A"><table:table-column table:number-columns-repeated="2"/><table:table-column table:visibility="collapse"/>
  <table:table-row>${odfCell("Power")}${odfCell("12.50", 'office:value="-12.5"')}${odfCell("7")}</table:table-row>
  <table:table-row table:visibility="filter">${odfCell("Gift")}${odfCell("(3)", 'office:value="-3"')}</table:table-row>
  <table:table-row table:number-rows-repeated="2">${odfCell("Bid", 'table:style-name="Black"')}${odfCell("x", 'table:number-columns-repeated="1"')}</table:table-row></table:table>`,
  {
    styles: odfStyle(
      "Black",
      "table-cell",
      '<style:table-cell-properties fo:background-color="#000000"/><style:text-properties fo:color="#000000"/>',
    ),
  },
);

const odfPlace = (left, top) => `svg:x="${left}cm" svg:y="${top}cm" svg:width="3cm" svg:height="1cm"`;
const odfBox = (left, top, value) =>
  `<draw:frame ${odfPlace(left, top)}><draw:text-box><text:p>${value}</text:p></draw:text-box></draw:frame>`;
const odfSlides = openDocumentOf(
  "presentation",
  `<draw:page>${odfBox(9, 2, "Bid")}${odfBox(0, 0, "Allowed")}${odfBox(9, 0, "Forbidden")}${odfBox(0, 2, "Picnics")}<draw:rect draw:style-name="Bar" ${odfPlace(9, 2)}/></draw:page>`,
  { styles: odfStyle("Bar", "graphic", '<style:graphic-properties draw:fill="solid" draw:fill-color="#000000"/>') },
);

const richText = String.raw`{\rtf1\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}
In \deleted 30\deleted0 {\revised 120} days{\v  or so}{\footnote A note}\par
50 {\f1 m}g, {\field{\*\fldinst SYMBOL 45 \\f "Symbol"}{\fldrslt}}18\par
{\mmath{\*\moMath{\mr s=}{\mf{\mnum{\mrad{\mradPr{\mdegHide on}}{\mdeg}{\me{\mr 49}}}}{\mden{\msSup{\me{\mr a}}{\msup{\mr 12}}}}}}{\mmathPict{\pict 00}}}\par
\trowd\clcbpat2\cellx1000\cellx3000\pard\intbl{\cf1 Room}\cell Days\cell\row\trowd\cellx1000\cellx2000\cellx3000 Hall\cell a\cell{\cf1 b}\cell\row
\pard{\shp{\*\shpinst{\sp{\sn gtextUNICODE}{\sv Cancelled}}}}\par}`;

const page = `<!doctype html><style>p.old > span { text-decoration: line-through } .off { display: none } #on.off { display: block }
  @media print { p { display: none } } @media (min-width: 9em) { .wide { display: block } } .dark { background: navy; color: white }</style>
  <a href="https://example.org/"><h2>News</h2></a><p class="old"><span>49</span> 29 <ins>now</ins> H<sub>2</sub>O
  <p class="off">Aside<p class="off" id="on">Shown<p class="off wide">Wide<p class="dark">Banner<p hidden>More
  <p>50 <font face="Symbol">m</font>g ${mathMl} <code>a*b*c</code><pre>\`\`\`\nfenced</pre>
  <ol reversed style="list-style: upper-roman"><li><p>Two<li><p>One</ol>`;

const chapter = (body: string) =>
  `<?xml version="1.0"?><html><head><title>The year</title><script src="a.js"/><link rel="stylesheet" href="../a.css"/></head><body>${body}</body></html>`;

export const bookParts = {
  mimetype: "application/epub+zip",
  "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/list.opf"/></rootfiles></container>',
  "book/list.opf": `<package><metadata><dc:title>The year</dc:title><dc:creator>Garden club</dc:creator></metadata>
    <manifest><item id="b" href="text/b.xhtml"/><item id="a" href="text/a%201.xhtml" media-type="application/xhtml+xml"/></manifest>
    <spine><itemref idref="a"/><itemref idref="b"/></spine></package>`,
  "book/a.css": ".old { text-decoration: line-through } .up { font-size: 0.6em; position: relative; top: -0.33em }",
  "book/text/a 1.xhtml": chapter('<h2>Spring</h2><p><a id="x"/>Sow in <span class="old">March</span> April.</p>'),
  "book/text/b.xhtml": chapter('<h2>Autumn</h2><p><span class="old"/>Dig 10<span class="up">2</span> beds.</p>'),
};

const cards = `BEGIN:VCARD
VERSION:2.1
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=D0=A1=D0=B0=D0=B4;=D0=9A=D0=BB=D1=
=83=D0=B1;;;
TEL;CELL;PREF:+15550100
NOTE;QUOTED-PRINTABLE;CHARSET=windows-1252:Caf=E9=0D=0Aat nine
PHOTO;ENCODING=BASE64;JPEG:/9j/4AAQ
SkZJRgABAQ==

END:VCARD
BEGIN:VCARD
VERSION:3.0
N:Club;Garden;;;
FN:Garden Club
item1.TEL;waid=15550101:+1 555 0101
item1.X-ABLabel:_$!<Gate>!$_
ADR;TYPE="work,postal":;;Plot 4\\, East\\; rear;Town
 ville;;12345;
BDAY;X-APPLE-OMIT-YEAR=1604:1604-03-01
X-PLOT:4
END:VCARD`.replaceAll("\n", "\r\n");

const calendar = `BEGIN:VCALENDAR
METHOD:REQUEST
BEGIN:VTIMEZONE
TZID:Europe/Berlin
END:VTIMEZONE
BEGIN:VEVENT
UID:1
DTEND;TZID=Europe/Berlin:20270305T113000
DTSTART;TZID=Europe/Berlin:20270305T100000
SUMMARY:Dig\\, sow
RRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=1FR;UNTIL=20271231T230000Z
ATTENDEE;CN="Club: board";ROLE=OPT-PARTICIPANT;PARTSTAT=DECLINED:mailto:b
 oard@example.org
DESCRIPTION:Bring gloves.\\n# And a spade.
BEGIN:VALARM
TRIGGER:-PT1H30M
END:VALARM
END:VEVENT
BEGIN:VEVENT
SUMMARY:Fair
STATUS:CANCELLED
DTSTART;VALUE=DATE:20270429
DTEND;VALUE=DATE:20270501
END:VEVENT
END:VCALENDAR`;

export const samples = [
  [
    "EPUB",
    "epub",
    zipOf(bookParts),
    "# The year\n\nGarden club\n\n## Spring\n\nSow in ~~March~~ April.\n\n## Autumn\n\nDig 10^2 beds.",
  ],
  [
    "vCard",
    "vcf",
    cards,
    "# Contact: Клуб Сад\n\n- Phone (cell, preferred): +15550100\n- Note: Café\nat nine\n\n# Contact: Garden Club\n\n" +
      "- Phone (Gate): +1 555 0101\n- Address (work, postal): Plot 4, East; rear, Townville, 12345\n- Birthday: --03-01\n- Plot: 4",
  ],
  [
    "iCalendar",
    "ics",
    calendar,
    "# Invitation: Dig, sow\n\n- Start: 2027-03-05 10:00 Europe/Berlin\n- End: 2027-03-05 11:30 Europe/Berlin\n" +
      "- Repeats: every 2 months, on the first Friday, until 2027-12-31 23:00 UTC\n" +
      "- Attendee (optional participant, declined): Club: board, board@example.org\n- Reminder: 1 hour 30 minutes before\n\n" +
      "Bring gloves.\n\\# And a spade.\n\n# Cancelled: Fair\n\n- Start: 2027-04-29\n- Last day: 2027-04-30\n- Status: CANCELLED",
  ],
  [
    "DOCX with styles, fields and an equation",
    "docx",
    wordStyles,
    `~~old~~ kept\n\n[Hidden: Aside]\n\n50 μg ☑≤\n\n[Site](https://example.org/#top) ${latex}\n\nBanner\n\nCancelled\n\n` +
      "| Item | Cost |\n| --- | --- |\n| ~~Tea~~ | ~~3~~ |\n| <ins>Jam</ins> | <ins>4</ins> |\n| [Redacted] | [Redacted] |",
  ],
  [
    "DOCX with lists",
    "docx",
    wordLists,
    "第一条 a\n   а) b\n   б) c\n- gone\n第二条 d\n第一百零九条 e\n第一百一十条 f",
  ],
  [
    "XLSX",
    "xlsx",
    workbook,
    "# A\n\n| Item | Cost | [Hidden: Margin] |\n| --- | --- | --- |\n| [Power](https://example.org/) | -1,234.50 | [Hidden: 7] |\n" +
      "| [Hidden: Gift] | [Hidden: 33.33] |  |\n| ~~Rug~~ | [Redacted] |  |\n| [Hidden: Rank first] | μ |  |",
  ],
  [
    "PPTX",
    "pptx",
    slides,
    `# Slide 1\n\nAllowed\n\nPicnics\n\nForbidden\n\nFires\n\n# Slide 2\n\nBanner\n\n[Redacted]\n\n[Hidden: Draft]\n\n~~Old~~\n\nb) b\nc) χ\n\n${latex}\n\n` +
      "# Slide 3\n\n| Chart | Crates | Crates error plus |\n| --- | --- | --- |\n| North / Apples | 11 | 1 |\n| North / Pears | 22 | 2 |\n\n" +
      "| Chart: x | Oak | Oak size |\n| --- | --- | --- |\n| 2025-03-01 | 25% | 9 |",
  ],
  [
    "ODT",
    "odt",
    odfText,
    `# 1 Money\n\n## 1.1 Fees\n\nIn ~~30~~<ins>120</ins> days\n\n~~Old~~\n\n[Hidden: Aside]\n\n1. a\n10. b\n11. c\n\n50 μg ${mathMlLatex}`,
  ],
  [
    "ODS",
    "ods",
    odfSheet,
    "# A\n\n| Power | -12.50 | [Hidden: 7] |\n| --- | --- | --- |\n| [Hidden: Gift] | [Hidden: (3)] |  |\n| [Redacted] | x |  |\n| [Redacted] | x |  |",
  ],
  ["ODP", "odp", odfSlides, "# Slide 1\n\nAllowed\n\nPicnics\n\nForbidden\n\n[Redacted]"],
  [
    "RTF",
    "rtf",
    richText,
    `In ~~30~~<ins>120</ins> days [Hidden: or so] [Note: A note]\n\n50 μg, −18\n\n${mathMlLatex}\n\n| Room | Days | Days |\n| --- | --- | --- |\n| Hall | a | [Hidden: b] |\n\nCancelled`,
  ],
  [
    "HTML",
    "html",
    page,
    "## [News](https://example.org/)\n\n~~49~~ 29 <ins>now</ins> H_2O\n\n[Hidden: Aside]\n\nShown\n\nWide\n\nBanner\n\n[Hidden: More]\n\n" +
      `50 μg ${mathMlLatex} \`a*b*c\`\n\n\`\`\`\`\n\`\`\`\nfenced\n\`\`\`\`\n\nII. Two\nI. One`,
  ],
  [
    "CSV",
    "csv",
    'Item;Note\r\nTea;"~~new~~\r\n*3* | 4"\r\n',
    "| Item | Note |\n| --- | --- |\n| Tea | \\~\\~new\\~\\~<br>\\*3\\* \\| 4 |",
  ],
];
