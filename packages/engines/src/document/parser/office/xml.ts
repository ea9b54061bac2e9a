import { Parser } from "htmlparser2";
import { bomb, damaged } from "../faults.ts";

/** By local name, as elements are: producers differ in their prefixes. */
export type Attributes = Record<string, string | undefined>;

/** What to do at each element of interest. `parents` are the open elements around it, the nearest last. */
export interface Visitor {
  open?: Record<string, (attributes: Attributes, parents: readonly string[]) => void>;
  close?: Record<string, (parents: readonly string[]) => void>;
  text?: (text: string, parents: readonly string[]) => void;
  /** Elements that are passed over with all that is in them. */
  skip?: readonly string[];
}

const maxDepth = 500;

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Visits XML as it streams. It expands no entity of the document's own, and fetches nothing. */
export async function visitXml(chunks: AsyncIterable<Uint8Array>, visitor: Visitor): Promise<void> {
  const [open, close] = [new Map(Object.entries(visitor.open ?? {})), new Map(Object.entries(visitor.close ?? {}))];
  const skip = new Set(visitor.skip);
  const parents: string[] = [];
  let skipFrom = Number.POSITIVE_INFINITY;

  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const name = localName(tag);
        if (skip.has(name)) skipFrom = Math.min(skipFrom, parents.length);
        if (parents.length < skipFrom && open.get(name)?.(byLocalName(attributes), parents) === ("skip" as unknown))
          skipFrom = parents.length + 0.5;
        if (parents.push(name) > maxDepth) throw bomb(`nests its XML more than ${maxDepth} deep`);
      },
      onclosetag() {
        const name = parents.pop() ?? "";
        if (parents.length < skipFrom) close.get(name)?.(parents);
        if (parents.length <= skipFrom) skipFrom = Number.POSITIVE_INFINITY;
      },
      ontext(text) {
        if (parents.length <= skipFrom) visitor.text?.(text, parents);
      },
      onprocessinginstruction(_, declaration) {
        if (declaration.includes("!ENTITY")) throw bomb("declares XML entities, which can expand without end");
      },
    },
    { xmlMode: true },
  );

  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let hasRoot = false;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[chunk[0] ?? 0]);
    const text = decoder.decode(chunk, { stream: true });
    hasRoot ||= text.includes("<");
    parser.write(text);
  }
  if (!hasRoot || parents.length > 0) throw damaged();
}

function byLocalName(attributes: Record<string, string>): Attributes {
  const local: Attributes = { ...attributes };
  for (const name in attributes) if (name.includes(":")) local[localName(name)] = attributes[name];
  return local;
}

/** Several visitors as one. Where two handle an element, both are called. */
export function together(...visitors: Visitor[]): Visitor {
  const merged = <Args extends unknown[]>(all: (Record<string, (...args: Args) => void> | undefined)[]) => {
    const byName = Map.groupBy(
      all.flatMap((handlers) => Object.entries(handlers ?? {})),
      ([name]) => name,
    );
    const callAll =
      (entries: [string, (...args: Args) => void][]) =>
      (...args: Args): unknown => {
        return entries.map(([, handle]): unknown => handle(...args)).find((result) => result === "skip");
      };
    return Object.fromEntries([...byName].map(([name, entries]) => [name, callAll(entries)]));
  };
  return {
    open: merged(visitors.map(({ open }) => open)),
    close: merged(visitors.map(({ close }) => close)),
    skip: visitors.flatMap(({ skip }) => skip ?? []),
    text(text, parents) {
      for (const visitor of visitors) visitor.text?.(text, parents);
    },
  };
}
