/** Trims a text, and cuts it to a `length` of at most `maxChars` between two characters as a reader sees them. */
export function cutText(text: string, maxChars: number | undefined): string {
  const trimmed = text.trim();
  if (maxChars === undefined || trimmed.length <= maxChars) return trimmed;
  // Whether a character ends at the limit depends on the one code point that follows.
  const straddling = new Intl.Segmenter().segment(trimmed.slice(0, maxChars + 2)).containing(maxChars);
  return trimmed.slice(0, straddling?.index).trimEnd();
}
