import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { installOnce } from "@mediabus/toolchain/install-once";
import { run } from "@mediabus/toolchain/run";
import { Writer } from "../../../packages/engines/src/writer/writer.ts";

const versions = {
  "@llamaindex/liteparse": "2.14.7",
  "@firecrawl/pdf-inspector": "1.25.2",
  kordoc: "4.14.1",
  "@firecrawl/anydoc": "0.1.9",
};

async function install({ directory }) {
  const packages = Object.entries(versions).map((entry) => entry.join("@"));
  await run("npm", ["install", "--prefix", directory, "--ignore-scripts", "--no-audit", ...packages]);
  writeFileSync(join(directory, "load.mjs"), "export default (name) => import(name);");
}

const name = `document-peers-${Object.values(versions).join("-")}`;
const folder = await installOnce({ name, title: "other document readers", install }, console.error);
const { default: load } = await import(pathToFileURL(join(folder, "load.mjs")).href);
const [{ LiteParse }, { processPdf }, { parse }, { toMarkdown }] = await Promise.all(Object.keys(versions).map(load));

/** kordoc writes a table with merged cells in HTML, which the score would not see. */
function withMarkdownTables(text: string) {
  return text.replace(/<table.*?<\/table>/gs, (table) => {
    let markdown = "";
    const writer = new Writer((piece) => {
      markdown += piece;
    });
    writer.startTable();
    for (const row of table.split("</tr>")) {
      for (const [, attributes, cell] of row.matchAll(/<t[dh]([^>]*)>(.*?)<\/t[dh]>/gs)) {
        const [columnSpan, rowSpan] = [/colspan="(\d+)/, /rowspan="(\d+)/].map((span) =>
          Number(span.exec(attributes)?.[1] ?? 1),
        );
        writer.cell(cell.replace(/<[^>]*>|&\w+;/g, " "), { columnSpan, rowSpan });
      }
      writer.endRow();
    }
    writer.endTable();
    return `\n${markdown}`;
  });
}

export const liteparse = async (path: string): Promise<string> =>
  (await new LiteParse({ outputFormat: "markdown", ocrEnabled: false, quiet: true }).parse(path)).text;

export const anydoc = (path: string): Promise<string> => toMarkdown(path);

/** Each gives a PDF's Markdown, in this process. */
export const pdfPeers = {
  [`liteparse ${versions["@llamaindex/liteparse"]}`]: liteparse,
  [`pdf-inspector ${versions["@firecrawl/pdf-inspector"]}`]: async (path) =>
    processPdf(readFileSync(path)).markdown ?? "",
  [`kordoc ${versions.kordoc}`]: async (path) =>
    withMarkdownTables((await parse(new Uint8Array(readFileSync(path)).buffer)).markdown ?? ""),
};
