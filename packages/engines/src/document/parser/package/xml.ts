import { Parser } from "saxen";
import { bomb } from "../faults.ts";
import { decoded, XmlElement } from "./element.ts";

const maxDepth = 500;

/**
 * The root of some XML, given in pieces that each end before a tag. It expands no entity of the document's own, and
 * fetches nothing. Where the XML breaks off, its elements end, and `onDamage` is told once reading gets there.
 */
export function parseXml(pieces: Iterator<string>, onDamage: () => void): XmlElement {
  const open: XmlElement[] = [];
  let root: XmlElement | undefined;
  let isBroken = false;

  const parser = new Parser()
    .on("openTag", (tag, attributes) => {
      const element = new XmlElement(tag.slice(tag.indexOf(":") + 1), attributes());
      element.readMore = readMore;
      open.at(-1)?.append(element);
      root ??= element;
      if (open.push(element) > maxDepth) throw bomb(`nests its XML more than ${maxDepth} deep`);
    })
    .on("closeTag", close)
    .on("text", (text) => open.at(-1)?.append(decoded(text)))
    .on("cdata", (text) => open.at(-1)?.append(text))
    .on("attention", (declaration) => {
      if (declaration.includes("!ENTITY")) throw bomb("declares XML entities, which can expand without end");
    })
    .on("error", () => (isBroken = true));

  function close(): void {
    const element = open.pop();
    if (element) element.readMore = undefined;
  }

  function readMore(): void {
    const next = isBroken ? undefined : pieces.next();
    if (next && !next.done) {
      parser.write(next.value);
      // A part's checksum is known only at its end.
      if (root && open.length === 0) while (!pieces.next().done);
      return;
    }
    root ??= new XmlElement("");
    while (open.length > 0) close();
    onDamage();
  }

  while (!root) readMore();
  return root;
}

/** Text in pieces that each end before a tag, so that no tag is split. */
export function* piecesOf(chunks: Iterable<Uint8Array>): Generator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let rest = "";
  for (const chunk of chunks) {
    decoder ??= new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[chunk[0] ?? 0]);
    const text = decoder.decode(chunk, { stream: true });
    const end = text.lastIndexOf("<");
    if (end >= 0) yield rest + text.slice(0, end);
    rest = end >= 0 ? text.slice(end) : rest + text;
  }
  yield rest;
}

/** A search for the start of an element, whatever its prefix. */
export function startTag(name: string): RegExp {
  return new RegExp(`<(?:[\\w.-]+:)?${name}(?:\\s[^<>]*)?/?>`, "g");
}
