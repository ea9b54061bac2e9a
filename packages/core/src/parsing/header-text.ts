/** A value of S3 metadata, as its sender meant it. */
export function decodeHeader(value: string): string {
  return percentDecode(decodeWords(value));
}

/** A `%` that starts no valid escape, as in "100% sure", is the sender's own. */
export function percentDecode(value: string): string {
  return value.replace(/(?:%[0-9a-f]{2})+/gi, (run) => asUtf8(Buffer.from(run.replaceAll("%", ""), "hex")) ?? run);
}

const encodedWord = /=\?utf-8\?([bq])\?([^?\s]*)\?=(?:\s+(?==\?))?/gi;

/** S3 returns a value that was sent with raw non-ASCII characters as RFC 2047 words. */
function decodeWords(value: string): string {
  if (!value.startsWith("=?")) return value;
  const bytes = value.replace(encodedWord, (_, encoding: string, word: string) =>
    encoding.toLowerCase() === "b"
      ? Buffer.from(word, "base64").toString("latin1")
      : word
          .replaceAll("_", " ")
          .replace(/=([0-9a-f]{2})/gi, (_, hex: string) => Buffer.from(hex, "hex").toString("latin1")),
  );
  const text = asUtf8(Buffer.from(bytes, "latin1")) ?? value;
  // S3 takes each byte that it was sent for a Latin-1 character, so UTF-8 comes back encoded twice.
  return /[\u0100-\uffff]/.test(text) ? text : (asUtf8(Buffer.from(text, "latin1")) ?? text);
}

function asUtf8(bytes: Buffer): string | undefined {
  const text = bytes.toString();
  return Buffer.from(text).equals(bytes) ? text : undefined;
}

/** A `Content-Disposition` as RFC 8187 has it, which allows fewer bare characters than a URL does. */
export function downloadAs(filename: string): string {
  const percent = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return `attachment; filename*=UTF-8''${encodeURIComponent(filename.toWellFormed()).replace(/['()*]/g, percent)}`;
}
