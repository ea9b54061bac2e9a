import { Parser } from "htmlparser2";
import { bomb } from "../faults.ts";
import { spell } from "../office/numbering.ts";
import type { Output } from "../output.ts";
import { readTextFile } from "./decode.ts";

type Attributes = Record<string, string | undefined>;
/** What to do where an element opens. It may give what to do where it closes. */
type Handler = (attributes: Attributes) => (() => void) | undefined;

const maxDepth = 2000;
const unseen = new Set(["script", "style", "template", "iframe", "datalist"]);
const blocks = `address article aside blockquote body center dd details div dl dt fieldset figcaption figure footer form
  header hr legend main nav p section summary textarea title`.split(/\s+/);

/** Reads the markup alone: no script runs, and nothing that the page links to is fetched. */
export async function parseHtml(path: string, output: Output): Promise<void> {
  const html = await readTextFile(path, output, (start) => /<meta[^>]+charset=["']?([\w-]+)/i.exec(start)?.[1]);
  const handlers = new Map(Object.entries({ ...structure(output), ...tables(output), ...inline(output) }));
  const closers: ReturnType<Handler>[] = [];
  let [unseenDepth, endsInSpace] = [0, false];
  let code: string | undefined;

  handlers.set("pre", () => {
    if (code !== undefined) return undefined;
    code = "";
    return () => {
      if (code?.trim()) output.verbatim(`\`\`\`\n${code.replace(/^\r?\n/, "").trimEnd()}\n\`\`\``);
      code = undefined;
    };
  });
  new Parser({
    onopentag(name, attributes) {
      if (unseen.has(name)) unseenDepth++;
      if (code !== undefined && name === "br") code += "\n";
      const handler = unseenDepth > 0 || code !== undefined ? undefined : handlers.get(name);
      if (closers.push(handler?.(attributes)) > maxDepth) throw bomb(`nests its elements more than ${maxDepth} deep`);
      if (handler) endsInSpace = name === "br";
    },
    onclosetag(name) {
      if (unseen.has(name)) unseenDepth--;
      closers.pop()?.();
    },
    ontext(text) {
      if (unseenDepth > 0) return;
      if (code !== undefined) {
        code += text;
        return;
      }
      const spaced = text.replace(/\s+/g, " ");
      output.text(endsInSpace ? spaced.trimStart() : spaced);
      endsInSpace = spaced.endsWith(" ");
    },
  }).end(html);
}

function structure(output: Output): Record<string, Handler> {
  const lists: { count: number; format?: string }[] = [];
  const block: Handler = () => {
    output.endParagraph();
    return () => output.endParagraph();
  };
  const marked =
    (mark: (attributes: Attributes) => void): Handler =>
    (attributes) => {
      output.endParagraph({ isLast: true });
      mark(attributes);
      return () => output.endParagraph({ isLast: true });
    };
  const list = (format: string | undefined, start: string | undefined): (() => void) => {
    lists.push({ format, count: Number(start ?? 1) });
    return () => lists.pop();
  };
  return {
    ...Object.fromEntries(blocks.map((name) => [name, block])),
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, marked(() => output.heading(level))])),
    ul: () => list(undefined, undefined),
    ol: ({ type = "1", start }) => list(type, start),
    li: marked(({ value }) => {
      const list = lists.at(-1);
      if (list && value) list.count = Number(value);
      output.item(lists.length - 1, list?.format && `${spell(list.count++, list.format)}.`);
    }),
    option: marked(({ selected }) => output.item(0, selected === undefined ? "- [ ]" : "- [x]")),
  };
}

function tables(output: Output): Record<string, Handler> {
  /** For each open table: the next cell's column, and the last row that a cell from above takes in each column. */
  const grids: { row: number; column: number; takenUntil: Map<number, number> }[] = [];
  const cell: Handler = ({ colspan, rowspan }) => {
    const grid = grids.at(-1);
    if (!grid) return () => output.endParagraph();
    while ((grid.takenUntil.get(grid.column) ?? 0) >= grid.row) grid.column++;
    output.cell("", grid.column - 1);
    const end = grid.column + Math.min(Number(colspan) || 1, 1000);
    for (; grid.column < end; grid.column++) grid.takenUntil.set(grid.column, grid.row + (Number(rowspan) || 1) - 1);
    return () => output.endCell();
  };
  const endRow = (): void => {
    const grid = grids.at(-1);
    if (grid) Object.assign(grid, { row: grid.row + 1, column: 0 });
    output.endRow();
  };
  return {
    table: () => {
      grids.push({ row: 1, column: 0, takenUntil: new Map() });
      output.startTable();
      return () => {
        grids.pop();
        output.endTable();
      };
    },
    // Text that stands in a table but in no cell gets a row of its own.
    tr: () => {
      output.endRow();
      return endRow;
    },
    caption: () => () => output.endRow(),
    td: cell,
    th: cell,
  };
}

function inline(output: Output): Record<string, Handler> {
  const write = (text: string): undefined => void output.text(text);
  const between = (before: string, after: string): (() => void) => write(before) ?? (() => write(after));
  return {
    br: () => write("\n"),
    sup: () => write("^"),
    del: () => between("~~", "~~"),
    s: () => between("~~", "~~"),
    a: ({ href = "" }) => (/^(https?|mailto):/i.test(href) ? between("[", `](${href})`) : undefined),
    img: ({ alt = "", src = "" }) => {
      if (src.startsWith("data:")) output.picture("", false);
      return alt.trim() ? write(` [Picture: ${alt.trim()}] `) : undefined;
    },
    input: ({ type = "text", value = "", checked }) => {
      if (/^(checkbox|radio)$/i.test(type)) return write(checked === undefined ? " [ ] " : " [x] ");
      return /^(hidden|password)$/i.test(type) ? undefined : write(` ${value} `);
    },
  };
}
