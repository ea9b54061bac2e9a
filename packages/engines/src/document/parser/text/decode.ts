import { isUtf8 } from "node:buffer";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import type { Output } from "../output.ts";

/** A text file's content. `declared` is the encoding that it names for itself. */
export async function decodeText(bytes: Buffer, output: Output, declared = ""): Promise<string> {
  const known =
    getBOMEncoding(bytes) ??
    (isMostlyUtf8(bytes) ? "utf-8" : normalizeEncoding(declared)?.replace(/^(?:utf-.*|replacement)/, ""));
  const encoding = known || (await import("./guess-encoding.ts")).guessEncoding(bytes, output);
  const text = new TextDecoder(encoding).decode(bytes);
  if (!isUtf8(bytes) && text.includes("\ufffd")) {
    output.lose("unreadText", `Some bytes are not valid ${encoding}, and stand as \ufffd in the text.`);
  }
  return text;
}

/** Other encodings do not form UTF-8 by chance, so it needs no guess, even with a stray byte. */
function isMostlyUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return true;
  const text = bytes.toString();
  const broken = text.length - text.replaceAll("\ufffd", "").length;
  return 10 * broken < text.replace(/[\0-\x7f]+/g, "").length;
}
