/** Counts the items of a list and its sub-lists, and spells their numbers. */
export class Counter {
  readonly #counts: number[] = [];

  /** The numbers of the next item at a depth, and of those above it. */
  next(depth: number, start = 1): number[] {
    this.#counts.length = Math.min(this.#counts.length, depth + 1);
    this.#counts[depth] = (this.#counts[depth] ?? start - 1) + 1;
    return Array.from(this.#counts, (count) => count ?? 1);
  }
}

const romanDigits = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** `format` is HTML's and OpenDocument's: `1`, `a`, `A`, `i` or `I`. A contract refers to its "clause 4(b)". */
export function spell(count: number, format = "1"): string {
  if (!/^[ai]$/i.test(format) || !(count >= 1 && count < 4000)) return String(count);
  const letters = /a/i.test(format)
    ? String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26))
    : roman(count);
  return /[AI]/.test(format) ? letters.toUpperCase() : letters;
}

function roman(count: number): string {
  const [digit, value] = romanDigits.find(([, value]) => value <= count) ?? [];
  return value ? digit + roman(count - value) : "";
}
