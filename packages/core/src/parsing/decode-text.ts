import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** A text file's content, in UTF-8 or what its byte-order mark names. Nothing if its bytes are not valid there. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
