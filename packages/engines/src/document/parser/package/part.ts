import { posix } from "node:path";
import { damaged } from "../faults.ts";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "./element.ts";
import { parseXml, piecesOf } from "./xml.ts";
import { Zip } from "./zip.ts";

/** A part's link to another part, or to an address. */
interface Relation {
  /** The last word of its type, such as `slide`. */
  type: string;
  target: string;
}

interface Package {
  zip: Zip;
  onDamage(): void;
}

/** A file in an Office or OpenDocument package. Damage to one costs only that one, and is a loss. */
export class Part {
  readonly name: string;
  readonly #package: Package;
  #relations?: Map<string | undefined, Relation>;

  private constructor(name: string, of: Package) {
    this.name = name;
    this.#package = of;
  }

  /** The package itself, which has no name. */
  static async open(input: Input, output: Output): Promise<Part> {
    const message = "Part of the document is damaged, so some of its text may be missing or wrong.";
    return new Part("", {
      zip: await Zip.open(input),
      onDamage: () => output.lose("damaged", message, "Send it again."),
    });
  }

  get exists(): boolean {
    return this.#package.zip.has(this.name);
  }

  /** What it is extracted by, as a picture. Some programs store a picture again for each use. */
  pictureName(output: Output): string {
    return this.exists ? output.pictureName(this.#package.zip.identityOf(this.name), this.name) : "";
  }

  /** Its first bytes. */
  start(): Buffer {
    return Buffer.concat([...this.#package.zip.read(this.name, this.#package.onDamage, { isCounted: false }).take(4)]);
  }

  /** Another part, by its path from this one. */
  at(path: string): Part {
    return new Part(this.#resolve(path), this.#package);
  }

  /** Reads it from its start. */
  xml(): XmlElement {
    return this.parse(this.pieces());
  }

  /** Its XML as text, for a search that is quicker than parsing. */
  pieces(options?: { isCounted: boolean }): Generator<string> {
    return piecesOf(this.#package.zip.read(this.name, this.#package.onDamage, options));
  }

  parse(pieces: Iterable<string>): XmlElement {
    return parseXml(pieces[Symbol.iterator](), this.#package.onDamage);
  }

  /** For a reference that leads nowhere. */
  reportDamage(): void {
    this.#package.onDamage();
  }

  related(...types: string[]): Part[] {
    const relations = [...this.#related().values()].filter(({ type }) => types.includes(type));
    return relations.map(({ target }) => this.at(target));
  }

  linked(id: string | undefined): Part {
    return this.at(this.address(id) ?? "/");
  }

  address(id: string | undefined): string | undefined {
    return id ? this.#related().get(id)?.target : undefined;
  }

  #resolve(path: string): string {
    return posix.resolve("/", posix.dirname(this.name), path.replaceAll("\\", "/")).slice(1);
  }

  #related(): Map<string | undefined, Relation> {
    if (this.#relations) return this.#relations;
    const list = this.at(`_rels/${posix.basename(this.name)}.rels`);
    this.#relations = new Map();
    for (const relation of list.exists ? list.xml().children : []) {
      const [type = "", target = ""] = [relation.get("Type"), relation.get("Target")];
      this.#relations.set(relation.get("Id"), { type: posix.basename(type), target });
    }
    return this.#relations;
  }
}

export async function extractPart(input: Input, name: string): Promise<Buffer> {
  const chunks = (await Zip.open(input)).read(name, () => {
    throw damaged();
  });
  return Buffer.concat([...chunks]);
}
