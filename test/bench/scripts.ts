// Character errors by language, on pages in three fonts and two sizes. It needs Debian's fonts-noto-core and
// fonts-freefont-ttf. Run by itself, it takes a pattern for the languages to include.
import { existsSync } from "node:fs";
import { readText } from "@mediabus/engines/ocr/read";
import { editDistance } from "../support/error-rate.ts";
import { scratchWorkspace } from "../support/fixtures.ts";
import { ocrTools } from "../support/pp-ocr.ts";
import { type Font, written } from "../support/written.ts";
import { printOf } from "./picture/print.ts";
import { sentences } from "./picture/sentences.ts";
import { printTable, sum } from "./report.ts";

const heights = [24, 40];

function fontOf(name: string): Font {
  const file = name === "FreeSerif" ? "freefont/FreeSerif" : `noto/${name.replaceAll(" ", "")}-Regular`;
  const path = `/usr/share/fonts/truetype/${file}.ttf`;
  if (!existsSync(path)) throw new Error(`${path} is missing. Install fonts-noto-core and fonts-freefont-ttf.`);
  return { name, path, scale: name.includes("Arabic") ? 1.8 : name === "FreeSerif" ? 1.2 : 1.35 };
}

const charactersOf = (text: string) => [
  ...text
    .normalize("NFKC")
    .replace(/[#|]|-{3}|\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim(),
];

const tools = await ocrTools();
await using workspace = await scratchWorkspace();
const rows = [];
for (const [language, { fonts, lines }] of Object.entries(sentences)) {
  if (!new RegExp(process.argv[2] ?? "").test(language)) continue;
  const wanted = charactersOf(lines.join(" "));
  const pages = fonts.flatMap((name, index) =>
    heights.map((height) => ({ font: fontOf(name), height, isHeldOut: index > 0 })),
  );
  const cells = [];
  for (const engine of ["pp-ocr", "tesseract"] as const) {
    const errors = await Array.fromAsync(pages, async ({ font, height }) => {
      const writings = lines.map((text, row) => ({ text, font, y: height * (1 + 2 * row) }));
      const file = await written(writings, { size: `${32 * height}x${13 * height}`, height });
      const { ocr } = await readText(file, { ...workspace, tools: tools[engine] });
      return editDistance(charactersOf(printOf(ocr.text)), wanted) / wanted.length;
    });
    const percent = (some: number[]) => ((100 * sum(some)) / some.length).toFixed(1);
    cells.push(percent(errors), percent(errors.filter((_, index) => pages[index]?.isHeldOut)));
  }
  rows.push([language, ...cells]);
}
printTable(["Character errors (%)", "With PP-OCR", "Held out", "Tesseract alone", "Held out"], rows);
