import { crc32, inflateRawSync } from "node:zlib";
import { Inflate } from "fflate";
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader } from "yauzl";
import { bomb, damaged, lockedForGood } from "../faults.ts";
import type { Input } from "../input.ts";

const mebibyte = 1024 * 1024;
const maxParts = 50_000;
const maxUnpackedBytes = 256 * mebibyte;
/** Real XML shrinks 5 to 50 times, and deflate's limit is about 1,000. A small part may shrink as it likes. */
const bombs = { minBytes: 16 * mebibyte, minRatio: 200 };
/** zlib is several times as fast as fflate, but cannot be made to stream without the event loop. */
const maxAtOnceBytes = 48 * mebibyte;
const chunkBytes = 32 * 1024;

class InputReader extends RandomAccessReader {
  readonly #input: Input;

  constructor(input: Input) {
    super();
    this.#input = input;
  }

  override read(
    target: Buffer,
    offset: number,
    length: number,
    at: number,
    done: (error: null, bytes: number) => void,
  ): void {
    const bytes = this.#input.read(at, at + length).copy(target, offset);
    queueMicrotask(() => done(null, bytes));
  }
}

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
    const reader = new InputReader(input);
    const zip = await fromRandomAccessReaderPromise(reader, input.size, { autoClose: false }).catch(() =>
      Promise.reject(damaged()),
    );
    if (zip.entryCount > maxParts) throw bomb(`has more than ${maxParts} parts`);
    return new Zip(input, await Array.fromAsync(zip.eachEntry()).catch(() => Promise.reject(damaged())));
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
    if (entry.isEncrypted()) throw lockedForGood();
    if (entry.uncompressedSize > Math.max(bombs.minBytes, entry.compressedSize * bombs.minRatio)) {
      throw bomb(`unpacks to more than ${bombs.minRatio} times its size`);
    }
    let [checksum, bytes] = [0, 0];
    for (const unpacked of this.#unpack(entry)) {
      checksum = crc32(unpacked, checksum);
      bytes += unpacked.length;
      if (bytes > entry.uncompressedSize) return onDamage();
      if (bytes === entry.uncompressedSize && checksum !== entry.crc32) onDamage();
      for (let at = 0; at < unpacked.length; at += chunkBytes) {
        const chunk = unpacked.subarray(at, at + chunkBytes);
        if (isCounted) this.#count(chunk.length);
        yield chunk;
      }
    }
    if (bytes < entry.uncompressedSize) onDamage();
  }

  #count(bytes: number): void {
    this.#unpackedBytes += bytes;
    if (this.#unpackedBytes > maxUnpackedBytes) throw bomb(`unpacks to more than ${maxUnpackedBytes / mebibyte} MiB`);
  }

  *#unpack({
    relativeOffsetOfLocalHeader: at,
    compressedSize,
    uncompressedSize,
    compressionMethod,
  }: Entry): Generator<Uint8Array> {
    const header = this.#input.read(at, at + 30);
    if (header.length < 30) return;
    const start = at + 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
    const end = Math.min(start + compressedSize, this.#input.size);
    if (compressionMethod === 0) return yield* this.#input.chunks(start, end);
    const whole = uncompressedSize <= maxAtOnceBytes && inflated(this.#input.read(start, end), uncompressedSize);
    if (whole) return yield whole;

    // This also gives what comes before any damage.
    const ready: Uint8Array[] = [];
    const stream = new Inflate((chunk) => ready.push(chunk));
    for (let from = start; from < end; from += chunkBytes) {
      try {
        stream.push(this.#input.read(from, Math.min(from + chunkBytes, end)), from + chunkBytes >= end);
      } catch {
        return;
      }
      yield* ready.splice(0);
    }
  }
}

function inflated(packed: Buffer, bytes: number): Buffer | undefined {
  try {
    return inflateRawSync(packed, { maxOutputLength: bytes + 1, chunkSize: Math.max(bytes + 1, 64) });
  } catch {
    return undefined;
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
