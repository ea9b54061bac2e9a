import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { localFile, scratchWorkspace } from "../../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../../test/support/losses.ts";
import { ocrTools } from "../../../../../test/support/pp-ocr.ts";
import { needShared, sharedPath } from "../../../../../test/support/shared.ts";
import { written } from "../../../../../test/support/written.ts";
import { readText } from "../read.ts";

const tools = await ocrTools();
const statement = [
  ["Date", "Item", "Paid out", "Paid in"],
  ["3 May", "Salary", "", "8,000.00"],
  ["5 May", "Groceries", "630.00", ""],
  ["9 May", "Rent", "2,100.00", ""],
  ["12 May", "Refund", "", "7"],
];
const cellsOf = (rows: string[][], pitch: number) =>
  rows.flatMap((cells, row) => cells.map((text, column) => ({ text, x: 70 + pitch * column, y: 130 + 56 * row })));
const tableOf = ([head, ...rows]: string[][]) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
const grid = [
  ...[0, 1, 2, 3, 4, 5].map((row) => `drawbox=55:${116 + 56 * row}:800:2:black:fill`),
  ...[0, 1, 2, 3, 4].map((column) => `drawbox=${55 + 200 * column}:116:2:282:black:fill`),
].join();

describe.for(["pp-ocr", "tesseract"])("read by %s", (engine) => {
  async function read(file) {
    await using workspace = await scratchWorkspace();
    return await readText(await file, { ...workspace, tools: tools[engine] });
  }

  test.for([
    ["with rules", { before: grid }],
    ["with none", {}],
    ["scanned askew", { before: grid, after: "rotate=0.04:c=white,noise=alls=12" }],
    ["on its side", { before: grid, after: "transpose=clock" }],
    ["photographed from below", { before: grid, after: "perspective=-50:0:W+50:0:0:H:W:H" }],
  ])("a table %s keeps its empty cells", async ([, style]) => {
    const { ocr, losses } = await read(written(cellsOf(statement, 200), { size: "920x480", height: 28, ...style }));
    expect([ocr.text, losses]).toEqual([tableOf(statement), []]);
  });

  test("a large blue title is a heading", async () => {
    const title = { text: "Statement", x: 60, y: 10, height: 84, colour: "e08030" };
    const { ocr } = await read(written([title, ...cellsOf(statement, 200)], { size: "920x480", height: 28 }));
    expect(ocr.text).toBe(`# Statement\n\n${tableOf(statement)}`);
  });

  test("a receipt's label and amount are one row, with the colon that stands between them", async () => {
    const rows = [
      ["Subtotal", ":", "$8.20"],
      ["Service charge", ":", "$0.85"],
      ["Total", ":", "$9.05"],
    ];
    const { ocr } = await read(written(cellsOf(rows, 260), { size: "920x480", height: 28 }));
    const found = ocr.text.split("\n").filter((line) => !line.includes("---"));
    expect(found.map((line) => line.replace(/[|:\s]+/g, " ").trim())).toEqual(
      rows.map(([label, , sum]) => `${label} ${sum}`),
    );
  });

  test("a total that is smudged is marked, and is a loss", async () => {
    const smudge =
      "split[page][copy];[copy]crop=130:44:320:236,gblur=sigma=3.5,noise=alls=40[blot];[page][blot]overlay=320:236";
    const rows = [
      ["Bread", "3.10"],
      ["Apples", "5.40"],
      ["Total", "108.50"],
    ];
    const { ocr, losses } = await read(written(cellsOf(rows, 260), { height: 28, after: smudge }));
    expect(ocr.text).toMatch(/Total.*(\[Unreadable\]|\[\?\])/);
    expect(losses).toEqual([lossOf(expect.stringMatching(/unreadText|doubtful/), "marked")]);
  });

  const path = sharedPath("media/field/cases.json");
  const cases = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : [];
  // A blank picture has no text to match.
  const pictures = cases.filter(({ file }) => /^picture-(?!blank)/.test(file));

  test("the pictures from the field are read right", async (context) => {
    needShared(context);
    expect(pictures.length).toBeGreaterThan(3);
    for (const { file, mustMatch } of pictures) {
      const { ocr } = await read(localFile(sharedPath("media/field", file)));
      for (const pattern of mustMatch) expect(ocr.text.replace(/\s+/g, " ")).toMatch(new RegExp(pattern, "u"));
    }
  });
});
