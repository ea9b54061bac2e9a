import { describe, expect, test } from "vitest";
import { docxParts, openDocumentOf, paragraph, pptxParts, zipOf } from "../support/documents/office.ts";
import { parseHere } from "../support/documents/parse.ts";

const colours = { g: "00B050", r: "FF0000", b: "EEEEEE", w: "FFFFFF" };
/** Each row has cells between bars, and each cell its text and then perhaps a colour's letter after `#`. */
const cellsOf = (rows, [rowTag, cell]) =>
  rows
    .map((row) => row.split("|").map((one) => cell(...one.split("#"))))
    .map((cells) => `<${rowTag}>${cells.join("")}</${rowTag}>`)
    .join("");

const word = (text, key) =>
  `<w:tc><w:tcPr><w:shd w:val="clear" w:fill="${colours[key] ?? "auto"}"/></w:tcPr>${paragraph(text)}</w:tc>`;
const slide = (text, key) =>
  `<a:tc><a:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></a:txBody><a:tcPr>${key ? `<a:solidFill><a:srgbClr val="${colours[key]}"/></a:solidFill>` : ""}</a:tcPr></a:tc>`;
const open = (text, key) => `<table:table-cell table:style-name="${key}"><text:p>${text}</text:p></table:table-cell>`;
const styles = Object.entries(colours).map(
  ([key, colour]) =>
    `<style:style style:name="${key}" style:family="table-cell"><style:table-cell-properties fo:background-color="#${colour}"/></style:style>`,
);
const files = {
  docx: (rows) => zipOf(docxParts(`<w:tbl>${cellsOf(rows, ["w:tr", word])}</w:tbl>`)),
  pptx: (rows) =>
    zipOf(pptxParts([{ shapes: `<p:graphicFrame><a:tbl>${cellsOf(rows, ["a:tr", slide])}</a:tbl></p:graphicFrame>` }])),
  odt: (rows) =>
    openDocumentOf("text", `<table:table>${cellsOf(rows, ["table:table-row", open])}</table:table>`, {
      styles: `<office:automatic-styles>${styles.join("")}</office:automatic-styles>`,
    }),
};

describe.for(Object.keys(files))("in %s", (extension) => {
  const read = (...rows) => parseHere(files[extension](rows), extension);
  const [green, red] = ["[Picture: shaded #00B050]", "[Picture: shaded #FF0000]"];

  test("a schedule's shaded cells are marked", async () => {
    const { text, losses } = await read(
      "Task#g|Jan#g|Feb#g",
      "Plan|#g|#w",
      "Dig#b|#b|#r",
      "Weed#b|#g|#g",
      "Rest#b|#b|#b",
    );
    expect(text).toContain(
      `| Plan | ${green} |  |\n| Dig |  | ${red} |\n| Weed | ${green} | ${green} |\n| Rest |  |  |`,
    );
    expect(losses).toEqual([]);
  });

  test.for([
    ["banded rows", ["Task|Jan|Feb", "Plan#b|#b|#b", "Dig||"]],
    ["banded columns", ["Task|Jan#b|Feb", "Plan|#b|", "Dig|#b|"]],
    ["a head", ["#b|Jan#b|Feb#b|", "Plan#b|||", "#b|||"]],
    ["spacers", ["Task|Jan||Feb", "Plan||#b|", "#b|#b|#b|#b", "Dig||#b|"]],
    ["a form's boxes", ["Question|Answer", "Name|#b", "Town|#b"]],
  ])("the shading of %s says nothing", async ([, rows]) => {
    const { text, losses } = await read(...rows);
    expect([text.includes("shaded"), losses]).toEqual([false, []]);
  });

  test.for([
    ["a full bar above the first short one", ["Task|Jan|Feb", "Weed|#g|#g", "Plan|#g|"]],
    ["a column of colours", ["Task|State", "Weed|#g", "Plan|#r"]],
  ])("%s is a loss", async ([, rows]) => {
    expect((await read(...rows)).losses).toMatchObject([{ message: expect.stringContaining("shading") }]);
  });
});
