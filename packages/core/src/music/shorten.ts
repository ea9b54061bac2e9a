/** One line of at most `maxChars`, which bounds what a prompt or a vendor's words add to a row or an event. */
export function shorten(text: string, maxChars: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return (line.length > maxChars ? `${line.slice(0, maxChars - 1)}…` : line).toWellFormed();
}
