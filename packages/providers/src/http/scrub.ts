const publicHeader = /^(accept|content-|anthropic-version|x-goog-upload-)/i;
/** Anything shorter is no secret, and would match ordinary words. */
const minSecretChars = 4;
const minPieceChars = 8;
const maxExcerptChars = 300;

/** Whatever in a request's address and headers may be a credential. */
export function secretsOf(url: string | undefined, headers: Record<string, string> = {}): string[] {
  const values = Object.entries(headers).flatMap(([name, value]) => (publicHeader.test(name) ? [] : [value.trim()]));
  const address = URL.parse(url ?? "");
  const signed = [...(address?.searchParams ?? [])].filter(([name]) => /key|token|secret|sig|code|_id/i.test(name));
  return [
    ...values,
    ...values.map((value) => value.replace(/^\w+ +/, "")),
    // A header may hold several, as a cookie does.
    ...values.flatMap((value) => value.split(/[\s,;:="]+/).filter((piece) => piece.length >= minPieceChars)),
    ...signed.map(([, value]) => value),
    address?.username ?? "",
    address?.password ?? "",
  ];
}

/** Takes out each secret, as it is and as JSON or a URL spells it, and the half-masked keys that vendors quote. */
function scrub(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= minSecretChars)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())])
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text)
    .replace(/[\w-]{1,20}\*{3,200}[\w-]{1,20}/g, "[redacted]");
}

/** Someone else's words as one short line that is safe to show. A negative length keeps the end. */
export function excerpt(text: string, secrets: readonly string[], chars = maxExcerptChars): string {
  const line = scrub(text.toWellFormed(), secrets)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  if (line.length <= Math.abs(chars)) return line;
  return (chars < 0 ? `…${line.slice(chars)}` : `${line.slice(0, chars)}…`).toWellFormed();
}
