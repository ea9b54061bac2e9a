import { percentDecode } from "../parsing/header-text.ts";
import { cutText } from "../text.ts";

/** What file systems allow. */
const maxChars = 255;

/** A sender's name for a file, bounded and on one line. */
export function asFilename(given: string | undefined): string | undefined {
  const line = given
    ?.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ")
    .trim()
    .toWellFormed();
  return (line && line.length > maxChars ? `${cutText(line, maxChars - 1)}…` : line) || undefined;
}

/** The last part of a key, or of a URI that is safe to show. Only URLs are percent-encoded. */
export function filenameIn(uri: string): string | undefined {
  const path = /^(https?|file):/i.test(uri) ? percentDecode(URL.parse(uri)?.pathname ?? "") : uri;
  return path.includes("/") ? asFilename(path.slice(path.lastIndexOf("/") + 1)) : undefined;
}
