/** A name without what people vary freely: case, spaces, dashes and underscores. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

/** The known name that `typed` is most likely a slip for: one edit away, or two for a long name. */
export function nearestName(typed: string, known: readonly string[], maxEdits = 2): string | undefined {
  const folded = foldName(typed);
  for (let edits = 0; edits <= maxEdits; edits++) {
    const match = known.find((name) => (edits < 2 || name.length >= 8) && isWithin(edits, folded, foldName(name)));
    if (match) return match;
  }
  return undefined;
}

/** `tenantId` for `tenant`, and `session` for `sessionKey`, are no slips of the hand, but just as likely. */
export function nearestStem(typed: string, known: readonly string[]): string | undefined {
  const stemOf = (name: string): string => foldName(name).replace(/(?<=.)(id|key|name)$/, "");
  return known.find((name) => isWithin(1, stemOf(typed), stemOf(name)));
}

/** Ends an error message with the likely name, or else with all of them. */
export function suggestName(typed: string, known: readonly string[]): string {
  const nearest = nearestName(typed, known) ?? nearestStem(typed, known);
  return nearest ? `Did you mean "${nearest}"?` : `Use one of: ${known.join(", ")}.`;
}

/** Shows a name from a user's file in a message: short, and with its control characters escaped. */
export function quoteName(name: string): string {
  return JSON.stringify(name.length > 60 ? `${name.slice(0, 60)}…` : name);
}

/** An edit adds, drops or changes a letter, or swaps two neighbours. */
function isWithin(edits: number, a: string, b: string): boolean {
  if (a === b) return true;
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false;
  const [restA, restB] = [a.slice(1), b.slice(1)];
  if (a[0] === b[0]) return isWithin(edits, restA, restB);
  return (
    isWithin(edits - 1, restA, b) ||
    isWithin(edits - 1, a, restB) ||
    isWithin(edits - 1, restA, restB) ||
    (a[0] === b[1] && a[1] === b[0] && isWithin(edits - 1, a.slice(2), b.slice(2)))
  );
}
