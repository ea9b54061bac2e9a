/** A URL that is safe to show: without its user, password, query and fragment, or a Telegram bot's token. */
export function redactUrl(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed) return "(invalid URL)";
  // With no host, as in `data:`, all that follows the scheme is content.
  if (!parsed.host && parsed.protocol !== "file:") return parsed.protocol;
  return `${parsed.protocol}//${parsed.host}${parsed.pathname.replace(/\/bot\d+(:|%3A)[^/]*/gi, "")}`;
}
