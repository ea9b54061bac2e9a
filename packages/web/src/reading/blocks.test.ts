import * as fc from "fast-check";
import { expect, test } from "vitest";
import { blocksOf } from "./blocks.ts";

test("headings, tables and code are laid out, and all else stays as written", () => {
  const markdown =
    "## Fees\n\n| a | b |\n| --- | --- |\n| 1 \\| 2 | x<br>y |\n\n```js\n# no title\n```\n<b>[a](b)</b>\n*c*";
  expect(blocksOf(markdown)).toEqual([
    { type: "heading", level: 2, text: "Fees" },
    { type: "table", head: ["a", "b"], rows: [["1 | 2", "x\ny"]] },
    { type: "code", text: "# no title" },
    { type: "paragraph", text: "<b>[a](b)</b>\n*c*" },
  ]);
});

test("laying out loses no word", () => {
  const piece = fc.constantFrom("Ж", " ", "\n", "\n\n", "# ", "|", "\n| --- |\n", "\n```\n", "\\");
  const wordsIn = (text: string) => text.split("Ж").length;
  const keepsAll = (pieces: string[]) =>
    wordsIn(JSON.stringify(blocksOf(pieces.join("")))) === wordsIn(pieces.join(""));
  fc.assert(fc.property(fc.array(piece, { maxLength: 30, size: "max" }), keepsAll), { seed: 1, numRuns: 1000 });
});
