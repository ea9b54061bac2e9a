import { decodeXML } from "entities/decode";

/**
 * An element of XML that is read on demand. `nodes` and what builds on it read the element to its end and keep it.
 * `stream` reads only as far as it is followed, and keeps nothing. Names are local: producers differ in their prefixes.
 */
export class XmlElement {
  readonly name: string;
  /** Reads on in the part. It is set for as long as the element has not ended. */
  readMore?: () => void;
  readonly #attributes: Record<string, string>;
  #nodes: (XmlElement | string)[] = [];

  constructor(name: string, attributes: Record<string, string> = {}) {
    this.name = name;
    this.#attributes = attributes;
  }

  append(node: XmlElement | string): void {
    this.#nodes.push(node);
  }

  /** An attribute. One with a prefix goes first, as `r:id` does before `id`. */
  get(name: string): string | undefined {
    let value: string | undefined;
    for (const key in this.#attributes) {
      if (key === name) value ??= this.#attributes[key];
      else if (key.endsWith(name) && key[key.length - name.length - 1] === ":") value = this.#attributes[key];
    }
    return value && decoded(value);
  }

  number(name: string): number | undefined {
    const value = Number.parseFloat(this.get(name) ?? "");
    return Number.isFinite(value) ? value : undefined;
  }

  /** An attribute that is true or false, if it is there. */
  flag(name: string): boolean | undefined {
    const value = this.get(name);
    return value === undefined ? undefined : !/^(?:0|false|off)$/.test(value);
  }

  get nodes(): readonly (XmlElement | string)[] {
    while (this.readMore) this.readMore();
    return this.#nodes;
  }

  get children(): XmlElement[] {
    return this.nodes.filter((node) => typeof node !== "string");
  }

  /** All the text in it, at any depth. */
  get text(): string {
    return this.nodes.reduce<string>((text, node) => text + (typeof node === "string" ? node : node.text), "");
  }

  all(name: string): XmlElement[] {
    return this.nodes.filter((node): node is XmlElement => typeof node !== "string" && node.name === name);
  }

  child(name: string): XmlElement | undefined {
    return this.nodes.find((node): node is XmlElement => typeof node !== "string" && node.name === name);
  }

  /** The first of a name, at any depth. */
  find(name: string): XmlElement | undefined {
    for (const node of this.nodes) {
      const found = typeof node === "string" ? undefined : node.name === name ? node : node.find(name);
      if (found) return found;
    }
    return undefined;
  }

  /** The outermost of a name, at any depth. */
  findAll(name: string): XmlElement[] {
    return this.children.flatMap((child) => (child.name === name ? child : child.findAll(name)));
  }

  /** Its children, each as soon as it starts. An element that has ended can be streamed again. */
  *stream(): Generator<XmlElement> {
    if (!this.readMore) return yield* this.children;
    while (this.readMore || this.#nodes.length > 0) {
      const nodes = this.#nodes.splice(0);
      if (nodes.length === 0) this.readMore?.();
      for (const node of nodes) if (typeof node !== "string") yield node;
    }
  }
}

export function decoded(xml: string): string {
  return xml.includes("&") ? decodeXML(xml) : xml;
}
