/** Trims a text, and cuts it to a `length` of at most `maxChars` between two characters as a reader sees them. */
export function cutText(text: string, maxChars: number | undefined): string {
  const trimmed = text.trim();
  if (maxChars === undefined || trimmed.length <= maxChars) return trimmed;
  // Whether a character ends at the limit depends on the one code point that follows.
  const straddling = new Intl.Segmenter().segment(trimmed.slice(0, maxChars + 2)).containing(maxChars);
  return trimmed.slice(0, straddling?.index).trimEnd();
}

/** One line of at most `maxChars`, which bounds what a prompt or a vendor's words add to a row or an event. */
export function shorten(text: string, maxChars: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return (line.length > maxChars ? `${line.slice(0, maxChars - 1)}…` : line).toWellFormed();
}

/** A URL that is safe to show: without its user, password, query and fragment, or a Telegram bot's token. */
export function redactUrl(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed) return "(invalid URL)";
  // With no host, as in `data:`, all that follows the scheme is content.
  if (!parsed.host && parsed.protocol !== "file:") return parsed.protocol;
  return `${parsed.protocol}//${parsed.host}${parsed.pathname.replace(/\/bot\d+(:|%3A)[^/]*/gi, "")}`;
}

/** Nothing for a text that is not JSON. */
export function fromJson(text = ""): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON that strict parsers take: half of a surrogate pair, in a key or a value, becomes U+FFFD. */
export function strictJson(value: object): string {
  // Whole pairs are written as they are, so only a lone half is ever escaped.
  return JSON.stringify(value).replace(/\\(?:\\|ud[89a-f]..)/g, (found) => (found === "\\\\" ? found : "\uFFFD"));
}
