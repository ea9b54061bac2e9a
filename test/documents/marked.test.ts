import { Writer } from "@mediabus/engines/writer/writer";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { address, formats, gridOf, marks } from "../support/documents/marked.ts";
import { parseHere } from "../support/documents/parse.ts";

const meanings = {
  struck: { isStruck: true },
  raised: { position: "raised" },
  lowered: { position: "lowered" },
  white: { concealment: "hidden" },
  blackedOut: { concealment: "redacted" },
  linked: { link: address },
};

/** What the writer makes of the document itself, with no file between. */
function markdownOf({ paragraphs, grid }, title) {
  let markdown = "";
  const writer = new Writer((piece) => (markdown += piece));
  const inlines = (runs) => runs.map(({ text, mark }) => ({ text, marks: meanings[mark] }));
  if (title) writer.paragraph(title, 1);
  for (const runs of paragraphs) writer.paragraph(inlines(runs));
  writer.startTable();
  for (const [row, places] of grid.entries()) {
    for (const { from } of new Set(places)) {
      if (from.row === row)
        writer.cell(inlines(from.runs), { column: from.column, columnSpan: from.columns, rowSpan: from.rows });
    }
    writer.endRow();
  }
  writer.close();
  return markdown.trimEnd();
}

function documents(lacks) {
  const word = fc.string({ unit: fc.constantFrom(..."ab7é日😀*_`~$[]()<>&#|\\{}\"'!-=,"), minLength: 1, maxLength: 5 });
  const text = fc.array(word, { minLength: 1, maxLength: 2 }).map((words) => words.join(" "));
  const runs = fc.array(fc.record({ text, mark: fc.constantFrom(...marks.filter((mark) => !lacks.includes(mark))) }), {
    maxLength: 3,
  });
  const span = lacks.includes("merges") ? fc.constant(1) : fc.constantFrom(1, 1, 1, 2, 3);
  const cells = fc.array(fc.record({ runs, rows: span, columns: span }), { minLength: 3, maxLength: 12 });
  const side = fc.integer({ min: 1, max: 4 });
  const grid = fc.tuple(side, side, cells).map((given) => gridOf(...given));
  return fc.record({ paragraphs: fc.array(runs, { maxLength: lacks.includes("paragraphs") ? 0 : 3 }), grid });
}

describe.for(Object.entries(formats))("%s", ([extension, { write, title, lacks = [] }]) => {
  test("gives back the Markdown of any marked text and table", async () => {
    const readsBack = async (document) =>
      expect(await parseHere(write(document), extension)).toMatchObject({
        text: markdownOf(document, title),
        losses: [],
      });
    await fc.assert(
      fc.asyncProperty(documents(lacks), async (document) => void (await readsBack(document))),
      { seed: 25, numRuns: 150 },
    );
  });

  test.for(
    [
      ["struck", "10~~6~~"],
      ["raised", "10^6"],
      ["lowered", "10_6"],
      ["white", "10[Hidden: 6]"],
      ["blackedOut", "10[Redacted]"],
      ["linked", `10[6](${address})`],
    ].filter(([mark]) => !lacks.includes(mark)),
  )("has %s text as %s", async ([mark, expected]) => {
    const runs = [
      { text: "10", mark: "plain" },
      { text: "6", mark },
    ];
    const { text } = await parseHere(
      write({ paragraphs: [], grid: gridOf(1, 1, [{ runs, rows: 1, columns: 1 }]) }),
      extension,
    );
    expect(text.split("\n").at(-1)).toBe(expected);
  });
});
