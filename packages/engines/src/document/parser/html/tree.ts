import { type ChildNode, type Document, type Element, isTag } from "domhandler";
import { parse } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { bomb } from "../faults.ts";

const maxDepth = 2000;
const maxElements = 300_000;

export const unseen = new Set(["script", "style", "template", "iframe", "datalist", "rp", "noembed", "noframes"]);

class Enough extends Error {}

interface Tree {
  document: Document;
  /** Its `style` elements, and its links to style sheets. */
  sheets: Element[];
  isWhole: boolean;
}

/** An element's children as they are shown: a table has its first head at the top, and its first foot at the bottom. */
export function childrenOf({ name, children }: Element): ChildNode[] {
  if (name !== "table") return children;
  const [caption, head, foot] = ["caption", "thead", "tfoot"].map((part) =>
    children.find((child) => isTag(child) && child.name === part),
  );
  const rankOf = (child: ChildNode): number => (child === caption ? -2 : child === head ? -1 : Number(child === foot));
  return children.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Parses as browsers do. A tree takes many times the memory of its text, so it ends once it has plenty. */
export function treeOf(html: string, maxChars: number): Tree {
  const tree: Tree = { document: adapter.createDocument(), sheets: [], isWhole: true };
  let [depth, elements, chars] = [0, 0, 0];
  const treeAdapter: typeof adapter = {
    ...adapter,
    createDocument: () => tree.document,
    createElement(name, namespace, attributes) {
      if (++elements > maxElements) throw new Enough();
      const element = adapter.createElement(name, namespace, attributes);
      if (name === "style" || (name === "link" && /stylesheet/i.test(element.attribs.rel ?? "")))
        tree.sheets.push(element);
      return element;
    },
    insertText(parent, text) {
      const name = isTag(parent) ? parent.name : "";
      if (name !== "script") adapter.insertText(parent, text);
      if (!unseen.has(name)) chars += text.trim().length;
      if (chars > 2 * maxChars) throw new Enough();
    },
    onItemPush() {
      if (++depth > maxDepth) throw bomb(`nests its elements more than ${maxDepth} deep`);
    },
    onItemPop: () => depth--,
  };
  try {
    parse(html, { treeAdapter, scriptingEnabled: false });
  } catch (error) {
    if (!(error instanceof Enough)) throw error;
    tree.isWhole = false;
  }
  return tree;
}
