import { describe, expect, test } from "vitest";
import { openDocumentOf, pptxParts, zipOf } from "../support/documents/office.ts";
import { parseHere } from "../support/documents/parse.ts";

const black = '<a:solidFill><a:srgbClr val="000000"/></a:solidFill>';
const pptx = {
  box: (id, texts, isBlack) =>
    `<p:sp><p:nvSpPr><p:cNvPr id="${id}"/></p:nvSpPr><p:spPr>${isBlack ? black : ""}</p:spPr><p:txBody>${texts.map((text) => `<a:p><a:r><a:rPr>${black}</a:rPr><a:t>${text}</a:t></a:r></a:p>`).join("")}</p:txBody></p:sp>`,
  join: (from, to, start, end) =>
    `<p:grpSp><p:cxnSp><p:nvCxnSpPr><p:cNvCxnSpPr><a:stCxn id="${from}"/><a:endCxn id="${to}"/></p:cNvCxnSpPr></p:nvCxnSpPr><p:spPr><a:ln><a:headEnd type="${start ? "arrow" : "none"}"/><a:tailEnd type="${end ? "triangle" : "oval"}"/></a:ln></p:spPr></p:cxnSp></p:grpSp>`,
  file: (shapes) => zipOf(pptxParts([{ shapes }])),
};

const style = (name, properties) =>
  `<style:style style:name="${name}" style:family="graphic"><style:graphic-properties ${properties}/><style:text-properties fo:color="#000000"/></style:style>`;
const styles = [
  style("black", 'draw:fill="solid" draw:fill-color="#000000"'),
  style("m01", 'draw:marker-start="" draw:marker-end="Arrow"'),
  style("m10", 'draw:marker-start="Arrowheads_20_1" draw:marker-end="Circle"'),
  style("m11", 'draw:marker-start="Arrow" draw:marker-end="Arrow"'),
];
const odp = {
  box: (id, texts, isBlack) =>
    `<draw:rect draw:id="${id}" draw:style-name="${isBlack ? "black" : ""}">${texts.map((text) => `<text:p>${text}</text:p>`).join("")}</draw:rect>`,
  join: (from, to, start, end) =>
    `<draw:g><draw:connector draw:style-name="m${start}${end}" draw:start-shape="${from}" draw:end-shape="${to}"/></draw:g>`,
  file: (shapes) =>
    openDocumentOf("presentation", `<draw:page>${shapes}</draw:page>`, {
      styles: `<office:automatic-styles>${styles.join("")}</office:automatic-styles>`,
    }),
};

describe.for(Object.entries({ pptx, odp }))("in %s", ([extension, { box, join, file }]) => {
  const read = async (...shapes) => (await parseHere(file(shapes.join("")), extension)).text;

  test("connectors follow the shapes, and point as their arrowheads do", async () => {
    const joins = [join(1, 2, 0, 1), join(1, 2, 1, 0), join(1, 2, 1, 1), join(1, 2, 0, 0)];
    const loose = [join(1, 3, 0, 1), join(1, 9, 0, 1)];
    expect(await read(...joins, ...loose, box(1, ["Ann", "CEO"]), box(2, ["Bob"]), box(3, []))).toBe(
      "# Slide 1\n\nAnn\n\nCEO\n\nBob\n\n- Ann CEO → Bob\n- Bob → Ann CEO\n- Ann CEO ↔ Bob\n- Ann CEO — Bob",
    );
  });

  test("a connector does not give away what is blacked out", async () => {
    const text = await read(box(1, ["Ann"]), box(2, ["Bob"], true), join(1, 2, 0, 1));
    expect(text).toContain("Ann → [Redacted]");
    expect(text).not.toContain("Bob");
  });
});
