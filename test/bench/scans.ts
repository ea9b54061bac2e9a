// Tables in scans: the held-out third of the PDFs' pages, drawn at 200 dpi. It needs poppler's `pdftoppm`.
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pdfOf } from "../support/documents/pdf.ts";
import { readDocument } from "../support/documents/read.ts";
import { ocrTools } from "../support/pp-ocr.ts";
import { sharedPath } from "../support/shared.ts";
import { printTable, sum, timed } from "./report.ts";

const dotsPerInch = 200;
const { tableF1 } = await import(sharedPath("score/tables.mjs"));
const paths = readdirSync(sharedPath("media/tables"))
  .filter((name) => name.endsWith(".pdf"))
  .sort()
  .filter((_, index) => index % 3 === 2)
  .map((name) => sharedPath("media/tables", name));

function scannedPages(path: string) {
  using folder = mkdtempDisposableSync(join(tmpdir(), "mediabus-bench-"));
  execFileSync("pdftoppm", ["-r", `${dotsPerInch}`, "-gray", path, join(folder.path, "page")]);
  return readdirSync(folder.path)
    .sort()
    .map((name) => {
      const file = readFileSync(join(folder.path, name));
      const [width, height] = /^P5\s(\d+) (\d+)/
        .exec(file.toString("latin1", 0, 30))
        .slice(1)
        .map(Number);
      const size = [width, height].map((dots) => (72 * dots) / dotsPerInch);
      const picture = { width, height, pixels: file.subarray(-width * height) };
      return {
        picture,
        entries: `/MediaBox [0 0 ${size.join(" ")}]`,
        content: `q ${size[0]} 0 0 ${size[1]} 0 0 cm /Picture Do Q`,
      };
    });
}

const tools = (await ocrTools())["pp-ocr"];
const scores = [];
let [pageCount, ms] = [0, 0];
for (const path of paths) {
  const pages = scannedPages(path);
  pageCount += pages.length;
  ms += await timed(async () => {
    const { text } = await readDocument(pdfOf(pages), { tools, timeoutSeconds: 600 });
    scores.push(tableF1(readFileSync(path.replace(".pdf", "-str.xml"), "utf8"), text));
  });
}
printTable(
  ["Documents", "Pages", "Table F1", "Seconds a page"],
  [[paths.length, pageCount, (sum(scores) / scores.length).toFixed(3), (ms / 1000 / pageCount).toFixed(1)]],
);
