import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { bomb, damaged, isDamage, needsPassword } from "../faults.ts";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { type Visitor, visitXml } from "./xml.ts";

const mebibyte = 1024 * 1024;
const maxParts = 50_000;
const maxUnpackedBytes = 256 * mebibyte;
/** Real XML shrinks 5 to 50 times, and deflate's limit is about 1,000. A small part may shrink as it likes. */
const bombs = { minBytes: 16 * mebibyte, minRatio: 200 };

/** A part's link to another part, or to an address. */
export interface Relation {
  id: string;
  /** The last word of its type, such as `slide`. */
  type: string;
  target: string;
}

/** The zip of an Office or OpenDocument file. It unpacks only what is asked for, as a stream, and nothing to disk. */
export class Package {
  readonly #zip: ZipFile;
  readonly #entries = new Map<string, Entry>();
  #unpackedBytes = 0;

  private constructor(zip: ZipFile) {
    this.#zip = zip;
  }

  static async open(input: Input): Promise<Package> {
    const zip = await fromBufferPromise(input.read()).catch(() => Promise.reject(damaged()));
    if (zip.entryCount > maxParts) throw bomb(`has more than ${maxParts} parts`);
    const opened = new Package(zip);
    const entries = await Array.fromAsync(zip.eachEntry()).catch(() => Promise.reject(damaged()));
    for (const entry of entries) opened.#entries.set(entry.fileName.toLowerCase(), entry);
    return opened;
  }

  has(name: string): boolean {
    return this.#entries.has(name.toLowerCase());
  }

  async *read(name: string): AsyncGenerator<Buffer> {
    const entry = this.#entries.get(name.toLowerCase());
    if (!entry) throw damaged();
    if (entry.isEncrypted()) throw needsPassword();
    const { uncompressedSize, compressedSize } = entry;
    if (uncompressedSize > Math.max(bombs.minBytes, compressedSize * bombs.minRatio)) {
      throw bomb(`unpacks to more than ${bombs.minRatio} times its size`);
    }
    let checksum = 0;
    try {
      for await (const chunk of await this.#zip.openReadStreamPromise(entry)) {
        this.#unpackedBytes += chunk.length;
        if (this.#unpackedBytes > maxUnpackedBytes) break;
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch {
      throw damaged();
    }
    if (this.#unpackedBytes > maxUnpackedBytes) throw bomb(`unpacks to more than ${maxUnpackedBytes / mebibyte} MiB`);
    if (checksum !== entry.crc32) throw damaged();
  }

  visit(name: string, visitor: Visitor): Promise<void> {
    return visitXml(this.read(name), visitor);
  }

  /** Those of the package itself, where `name` is empty. */
  async relationsOf(name: string): Promise<Relation[]> {
    const folder = posix.dirname(name);
    const list = posix.join(folder, "_rels", `${posix.basename(name)}.rels`);
    const relations: Relation[] = [];
    if (!this.has(list)) return relations;
    await this.visit(list, {
      open: {
        Relationship: ({ Id = "", Type = "", Target = "", TargetMode }) => {
          const target = TargetMode === "External" ? Target : posix.resolve("/", folder, Target).slice(1);
          relations.push({ id: Id, type: posix.basename(Type), target });
        },
      },
    });
    return relations;
  }

  async mainPart(): Promise<{ name: string; relations: Relation[] }> {
    const [name] = targetsOf(await this.relationsOf(""), "officeDocument");
    if (!name) throw damaged();
    return { name, relations: await this.relationsOf(name) };
  }
}

export function targetsOf(relations: Relation[], ...types: string[]): string[] {
  return relations.filter(({ type }) => types.includes(type)).map(({ target }) => target);
}

export function targetOf(relations: Relation[], id: string | undefined): string {
  return relations.find((relation) => relation.id === id)?.target ?? "";
}

/** Damage to one slide, sheet or side part costs only that one. `what` starts the warning. */
export async function despiteDamage(what: string, output: Output, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!isDamage(error)) throw error;
    output.close();
    output.lose("damaged", `${what} is damaged, so some of its text may be missing or wrong.`);
  }
}

export async function extractPart(input: Input, name: string): Promise<Buffer> {
  return buffer((await Package.open(input)).read(name));
}
