import { crc32, inflateRawSync } from "node:zlib";
import type { Failure } from "@mediabus/core/failure";
import { Inflate } from "fflate";
import { type Entry, fromRandomAccessReaderPromise, type Options, RandomAccessReader } from "yauzl";
import { bomb, damaged, lockedForGood } from "../faults.ts";
import type { Input } from "../input.ts";

const mebibyte = 1024 * 1024;
const maxParts = 50_000;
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

export async function entriesOf(input: Input, options?: Options): Promise<Entry[]> {
  const zip = await fromRandomAccessReaderPromise(new InputReader(input), input.size, {
    ...options,
    autoClose: false,
  }).catch(() => Promise.reject(damaged()));
  if (zip.entryCount > maxParts) throw bomb(`has more than ${maxParts} parts`);
  return Array.fromAsync(zip.eachEntry()).catch(() => Promise.reject(damaged()));
}

/** Why an entry is not to be unpacked at all. */
export function refusalOf(entry: Entry): Failure | undefined {
  if (entry.isEncrypted()) return lockedForGood();
  const isBomb = entry.uncompressedSize > Math.max(bombs.minBytes, entry.compressedSize * bombs.minRatio);
  return isBomb ? bomb(`unpacks to more than ${bombs.minRatio} times its size`) : undefined;
}

/** An entry's bytes, as far as they can be had, and never more than it claims to have. */
export function* bytesOf(input: Input, entry: Entry, onDamage: () => void): Generator<Uint8Array> {
  const refusal = refusalOf(entry);
  if (refusal) throw refusal;
  let [checksum, bytes] = [0, 0];
  for (const piece of unpacked(input, entry)) {
    checksum = crc32(piece, checksum);
    bytes += piece.length;
    if (bytes > entry.uncompressedSize) return onDamage();
    if (bytes === entry.uncompressedSize && checksum !== entry.crc32) onDamage();
    for (let at = 0; at < piece.length; at += chunkBytes) yield piece.subarray(at, at + chunkBytes);
  }
  if (bytes < entry.uncompressedSize) onDamage();
}

function* unpacked(
  input: Input,
  { relativeOffsetOfLocalHeader: at, compressedSize, uncompressedSize, compressionMethod }: Entry,
): Generator<Uint8Array> {
  const header = input.read(at, at + 30);
  if (header.length < 30) return;
  const start = at + 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
  const end = Math.min(start + compressedSize, input.size);
  if (compressionMethod === 0) return yield* input.chunks(start, end);
  const whole = uncompressedSize <= maxAtOnceBytes && inflated(input.read(start, end), uncompressedSize);
  if (whole) return yield whole;

  // This also gives what comes before any damage.
  const ready: Uint8Array[] = [];
  const stream = new Inflate((chunk) => ready.push(chunk));
  for (let from = start; from < end; from += chunkBytes) {
    try {
      stream.push(input.read(from, Math.min(from + chunkBytes, end)), from + chunkBytes >= end);
    } catch {
      return;
    }
    yield* ready.splice(0);
  }
}

function inflated(packed: Buffer, bytes: number): Buffer | undefined {
  try {
    return inflateRawSync(packed, { maxOutputLength: bytes + 1, chunkSize: Math.max(bytes + 1, 64) });
  } catch {
    return undefined;
  }
}
