import { isText } from "domhandler";
import { black, white } from "../../../writer/colour.ts";
import { Full } from "../../../writer/writer.ts";
import type { Format } from "../format.ts";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { decodeText } from "../text/decode.ts";
import { Cascade, isForWideScreens } from "./cascade.ts";
import { extractDataUri, withoutDataUris } from "./data-uris.ts";
import { Page, type Resources } from "./page.ts";
import type { Style } from "./style.ts";
import { treeOf } from "./tree.ts";

export const html: Format = { parse: parseHtml, extract: extractDataUri };

async function parseHtml(input: Input, output: Output): Promise<void> {
  const bytes = input.read();
  const declared = /<meta[^<>]+charset=["']?([\w-]+)/i.exec(bytes.toString("latin1", 0, 4096))?.[1];
  const { lean, uris } = withoutDataUris(await decodeText(bytes, output, declared), bytes);
  writeHtml(lean, output, {
    sheetAt: () => undefined,
    pictureNameAt(address) {
      const uri = uris[Number(/^\s*data:.*#(\d+)/s.exec(address)?.[1])];
      return uri ? output.pictureName(uri.identity, uri.name) : "";
    },
  });
}

/** Reads the markup and its styles: no script runs, and nothing is fetched. */
export function writeHtml(page: string, output: Output, resources: Resources): void {
  const { document, sheets, isWhole } = treeOf(page, output.maxChars);
  const cascade = new Cascade();
  let colours: Style = { ink: black, ground: white };
  for (const { name, attribs, children } of sheets) {
    const css =
      name === "link"
        ? resources.sheetAt(attribs.href ?? "")
        : children
            .filter(isText)
            .map(({ data }) => data)
            .join("");
    // A sheet that cannot be had may give any.
    if (css === undefined || css.includes("@import")) colours = {};
    if (css && isForWideScreens(attribs.media)) cascade.add(css);
  }
  new Page(cascade, output, resources).write(document.children, colours);
  if (!isWhole) throw new Full();
}
