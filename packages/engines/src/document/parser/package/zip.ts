import type { Entry } from "yauzl";
import { maxUnpackedBytes, maxUnpackedMebibytes } from "../../protocol.ts";
import { bomb } from "../faults.ts";
import type { Input } from "../input.ts";
import { bytesOf, entriesOf } from "./zip-entry.ts";

/** The zip of an Office or OpenDocument file. It unpacks only what is asked for, and nothing to disk. */
export class Zip {
  readonly #input: Input;
  readonly #entries: Map<string, Entry>;
  #unpackedBytes = 0;

  private constructor(input: Input, entries: Entry[]) {
    this.#input = input;
    this.#entries = new Map(entries.map((entry) => [keyOf(entry.fileName), entry]));
  }

  static async open(input: Input): Promise<Zip> {
    return new Zip(input, await entriesOf(input));
  }

  has(name: string): boolean {
    return this.#entries.has(keyOf(name));
  }

  /** The same for parts with the same content. */
  identityOf(name: string): string {
    const entry = this.#entries.get(keyOf(name));
    return entry ? `${entry.uncompressedSize} ${entry.crc32}` : name;
  }

  /** A part's bytes, as far as they can be had. A second look at a part is not `isCounted` towards the limit. */
  *read(name: string, onDamage: () => void, { isCounted = true } = {}): Generator<Uint8Array> {
    const entry = this.#entries.get(keyOf(name));
    if (!entry) return onDamage();
    for (const chunk of bytesOf(this.#input, entry, onDamage)) {
      if (isCounted) this.#count(chunk.length);
      yield chunk;
    }
  }

  #count(bytes: number): void {
    this.#unpackedBytes += bytes;
    if (this.#unpackedBytes > maxUnpackedBytes) throw bomb(`unpacks to more than ${maxUnpackedMebibytes} MiB`);
  }
}

/** Names in a package ignore case, and either side may have escaped them as in a URL. */
function keyOf(name: string): string {
  try {
    return decodeURIComponent(name).toLowerCase();
  } catch {
    return name.toLowerCase();
  }
}
