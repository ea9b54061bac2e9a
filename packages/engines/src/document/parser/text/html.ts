import { Parser } from "htmlparser2";
import type { Marks } from "../../../writer/model.ts";
import { bomb } from "../faults.ts";
import type { Input } from "../input.ts";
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
export async function parseHtml(input: Input, output: Output): Promise<void> {
  const html = await readTextFile(input, output, (start) => /<meta[^>]+charset=["']?([\w-]+)/i.exec(start)?.[1]);
  const marks: Marks[] = [];
  const handlers = new Map(Object.entries({ ...structure(output), ...tables(output), ...inline(output, marks) }));
  const closers: ReturnType<Handler>[] = [];
  let [unseenDepth, endsInSpace] = [0, false];
  let code: string | undefined;

  handlers.set("pre", () => {
    if (code !== undefined) return undefined;
    code = "";
    return () => {
      if (code?.trim()) output.code(code);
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
      output.text(endsInSpace ? spaced.trimStart() : spaced, marks.at(-1));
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
  const cell: Handler =
    ({ colspan, rowspan }) =>
    () =>
      output.endCell({ columnSpan: Number(colspan), rowSpan: Number(rowspan) });
  return {
    table: () => {
      output.startTable();
      return () => output.endTable();
    },
    // Text that stands in a table but in no cell gets a row of its own.
    tr: () => {
      output.endRow(0);
      return () => output.endRow();
    },
    caption: () => () => output.endRow(),
    td: cell,
    th: cell,
  };
}

function inline(output: Output, marks: Marks[]): Record<string, Handler> {
  const write = (text: string): undefined => void output.text(text);
  const marked = (more: Marks): (() => void) => {
    marks.push({ ...marks.at(-1), ...more });
    return () => marks.pop();
  };
  return {
    br: () => write("\n"),
    sup: () => marked({ position: "raised" }),
    del: () => marked({ isStruck: true }),
    s: () => marked({ isStruck: true }),
    a: ({ href = "" }) => (/^(https?|mailto):/i.test(href) ? marked({ link: href }) : undefined),
    img: ({ alt = "", src = "" }) => {
      if (src.startsWith("data:")) output.picture({ name: "", role: "figure" });
      return void output.text(` ${alt.trim()} `, { aside: "Picture" });
    },
    input: ({ type = "text", value = "", checked }) => {
      if (/^(checkbox|radio)$/i.test(type)) return write(checked === undefined ? " [ ] " : " [x] ");
      return /^(hidden|password)$/i.test(type) ? undefined : write(` ${value} `);
    },
  };
}
