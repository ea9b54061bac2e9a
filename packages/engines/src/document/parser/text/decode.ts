import { isUtf8 } from "node:buffer";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { detect } from "chardet";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";

const sampleBytes = 64 * 1024;

/** A text file's content. `declaredIn` finds the encoding that the file names for itself. */
export async function readTextFile(
  input: Input,
  output: Output,
  declaredIn?: (start: string) => string | undefined,
): Promise<string> {
  const bytes = input.read();
  const known = getBOMEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : undefined);
  const declared = known ?? normalizeEncoding(declaredIn?.(bytes.toString("latin1", 0, 4096)) ?? "");
  const encoding = declared ?? guess(bytes);
  if (!declared && !["utf-8", "windows-1252"].includes(encoding))
    output.lose("guessedEncoding", `The file names no encoding, and was read as ${encoding}.`);
  const text = new TextDecoder(encoding).decode(bytes);
  if (!isUtf8(bytes) && text.includes("\ufffd")) {
    output.lose("unreadText", `Some bytes are not valid ${encoding}, and stand as \ufffd in the text.`);
  }
  return text;
}

/** From the first bytes that are not ASCII, since ASCII says nothing. */
function guess(bytes: Buffer): string {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 1024);
  return normalizeEncoding(detect(bytes.subarray(start, start + sampleBytes)) ?? "") ?? "windows-1252";
}
