import { describe, expect, test } from "vitest";
import {
  docxParts,
  openDocumentOf,
  paragraph,
  pptxParts,
  relations,
  run,
  shape,
  xlsxParts,
  zipOf,
} from "../support/documents/office.ts";
import { readDocument, textOf } from "../support/documents/read.ts";

test.for([
  ["thousands", "Rent 1,200\nPower 3,400\nWater 1,050"],
  ["decimals", "Betrag\n1,50\n2,75\n19,99"],
])("the commas in a list of %s part no columns", async ([, text]) => {
  expect(await textOf(text)).toBe(text);
});

test.for([
  ["a flex box", '<div style="display:flex"><span>2</span><span>15.00</span></div>'],
  ["a grid", "<style>p { display: inline-grid }</style><p>2<b>15.00</b></p>"],
  ["buttons", "<p><button>2</button><button>15.00</button>"],
])("numbers side by side in %s stay two", async ([, html]) => {
  expect(await textOf(html)).toBe("2 15.00");
});

test.for([
  ["HTML", "<p><ruby>庭<rp>(<rt>にわ<rp>)</ruby>へ"],
  [
    "DOCX",
    zipOf(
      docxParts(
        `<w:p><w:r><w:ruby><w:rt>${run("にわ")}</w:rt><w:rubyBase>${run("庭")}</w:rubyBase></w:ruby></w:r>${run("へ")}</w:p>`,
      ),
    ),
  ],
  [
    "ODT",
    openDocumentOf(
      "text",
      "<text:p><text:ruby><text:ruby-base>庭</text:ruby-base><text:ruby-text>にわ</text:ruby-text></text:ruby>へ</text:p>",
    ),
  ],
])("a reading above a word in %s follows it in brackets", async ([, file]) => {
  expect(await textOf(file)).toBe("庭(にわ)へ");
});

test.for([
  ["a frame", '<p>See<iframe srcdoc="Closed on Monday"></iframe>', ["unreadContent"]],
  ["a recording", '<p>Hear<audio controls><source src="a.ogg"></audio>', ["unreadContent"]],
  ["a tracker's frame", '<p>See<iframe src="t.html" width="0" height="0" style="display:none"></iframe>', []],
  [
    "a slide's film",
    zipOf({
      ...pptxParts([{ shapes: shape("", "Watch") }]),
      "ppt/slides/_rels/slide1.xml.rels": relations(["video", "../media/film.mp4"]),
    }),
    ["unreadContent"],
  ],
  [
    "a picture in a cell",
    zipOf(xlsxParts({ 'name="A"': '<row><c><v>7</v></c><c t="e" vm="1"><v>#VALUE!</v></c></row>' })),
    ["unreadPicture"],
  ],
])("the losses of %s", async ([, file, codes]) => {
  expect((await readDocument(file)).losses.map(({ code }) => code)).toEqual(codes);
});

describe("a template's own words are given once", () => {
  test("in PPTX", async () => {
    const box = (content) => `<p:sp><p:txBody><a:p>${content}</a:p></p:txBody></p:sp>`;
    const layout = `<p:sldLayout>${shape('type="title"', "Click to edit")}${box("<a:r><a:t>Not an offer</a:t></a:r>")}
      ${box('<a:fld type="slidenum"><a:t>‹#›</a:t></a:fld>')}</p:sldLayout>`;
    const file = zipOf({
      ...pptxParts(["One", "Two"].map((title) => ({ shapes: shape('type="title"', title) }))),
      "ppt/slides/_rels/slide1.xml.rels": relations(["slideLayout", "../layout.xml"]),
      "ppt/slides/_rels/slide2.xml.rels": relations(["slideLayout", "../layout.xml"]),
      "ppt/layout.xml": layout,
    });
    expect(await textOf(file)).toBe("# Slide 1\n\n## One\n\nNot an offer\n\n# Slide 2\n\n## Two");
  });

  test("in ODP", async () => {
    const frame = (text, more = "") =>
      `<draw:frame ${more}><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`;
    const master = `<style:master-page style:name="M">${frame("Click to edit", 'presentation:class="title"')}${frame("Not an offer")}</style:master-page>`;
    const slides = ["One", "Two"].map(
      (title) => `<draw:page draw:master-page-name="M">${frame(title, 'presentation:class="title"')}</draw:page>`,
    );
    const more = {
      "styles.xml": `<office:document-styles><office:master-styles>${master}</office:master-styles></office:document-styles>`,
    };
    expect(await textOf(openDocumentOf("presentation", slides.join(""), { more }))).toBe(
      "# Slide 1\n\n## One\n\nNot an offer\n\n# Slide 2\n\n## Two",
    );
  });
});

test("a sheet's check boxes have their states", async () => {
  const control = (label, state) =>
    `<v:shape><v:textbox><div><font>${label}<br></font></div></v:textbox><x:ClientData ObjectType="Checkbox">${state}</x:ClientData></v:shape>`;
  const twin = `<sp><nvSpPr><cNvPr hidden="1"><extLst><ext><compatExt/></ext></extLst></cNvPr></nvSpPr><txBody><a:p><a:r><a:t>Van</a:t></a:r></a:p></txBody></sp>`;
  const file = zipOf({
    ...xlsxParts({ 'name="A"': "<row><c><v>7</v></c></row>" }),
    "xl/_rels/sheet0.xml.rels": relations(["vmlDrawing", "old.vml"], ["drawing", "drawing.xml"]),
    "xl/old.vml": `<xml>${control("Van", "")}${control("Rail &amp; sea", "<x:Checked>1</x:Checked>")}</xml>`,
    "xl/drawing.xml": `<wsDr><twoCellAnchor>${twin}</twoCellAnchor></wsDr>`,
  });
  expect(await textOf(file)).toBe("# A\n\n7\n\n[ ] Van\n\n[x] Rail & sea");
});

test.for([
  ["", "Final\n\n[Hidden: Old draft]\n\nText"],
  ["<w:titlePg/>", "Final\n\nOld draft\n\nText"],
])("a first page's header shows only where it is switched on: %j", async ([setting, text]) => {
  const section = `<w:sectPr><w:headerReference w:type="default" r:id="r1"/><w:headerReference r:id="r2" w:type="first"/>${setting}</w:sectPr>`;
  const file = zipOf({
    ...docxParts(paragraph("Text") + section),
    "word/_rels/document.xml.rels": relations(["header", "1.xml"], ["header", "2.xml"]),
    "word/1.xml": `<w:hdr>${paragraph("Final")}</w:hdr>`,
    "word/2.xml": `<w:hdr>${paragraph("Old draft")}</w:hdr>`,
  });
  expect(await textOf(file)).toBe(text);
});
