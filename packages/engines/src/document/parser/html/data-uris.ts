import { crc32 } from "node:zlib";
import type { Input } from "../input.ts";

/** As much of an embedded file as holds a picture's size. */
const keptChars = 64;
const dataUri = /((?:=\s?["']?|\(["']?)data:[\w/+.;=-]{0,99};base64,)([\w+/]{64}[\w+/=\r\n]*)/g;

/** Where a picture lies in the page's file, and what tells it from others. */
export interface DataUri {
  name: string;
  identity: string;
}

/**
 * The page with each embedded file cut down to its start and its number, since the parser builds an attribute a
 * character at a time. They are looked for in its bytes too, so that one can later be had without reading the rest.
 */
export function withoutDataUris(html: string, bytes?: Buffer): { lean: string; uris: DataUri[] } {
  let count = 0;
  const lean = html.replace(dataUri, (_, start, data) => `${start}${data.slice(0, keptChars)}#${count++}`);
  if (!bytes || count === 0) return { lean, uris: [] };
  const uris = Array.from(bytes.toString("latin1").matchAll(dataUri), ({ index, 0: whole, 1: start = "" }) => {
    const [from, to] = [index + start.length, index + whole.length];
    return { name: `${from} ${to}`, identity: `${to - from} ${crc32(bytes.subarray(from, to))}` };
  });
  return { lean, uris: uris.length === count ? uris : [] };
}

export function extractDataUri(input: Input, name: string): Buffer {
  const [start, end] = name.split(" ").map(Number);
  return Buffer.from(input.read(start, end).toString("latin1"), "base64");
}
