import { countOf, median, splitWhere } from "../geometry.ts";
import type { Word } from "../page.ts";
import { goesOn, type Piece, type Strip } from "./strips.ts";

/** In ems, between baselines: of cells that are centred beside each other, and of one cell's lines. */
const steps = { staggered: 0.8, wrapped: 1.6 };

const unfinished = /(?:[,/&(–-]| (?:and|or|of|the|for|to|in|with|by|from))$/;

/** Gathers lines into rows, where no rules do. `isParted` says where one does all the same. */
export function rowsOf(strips: readonly Strip[], isParted: (above: Strip, below: Strip) => boolean): Strip[][] {
  const figures = valueColumnsOf(strips);
  const valuesOf = ({ pieces }: Strip): Piece[] => pieces.filter(({ isValue, first }) => isValue && figures.has(first));
  const pitch = pitchOf(strips, figures.size > 0 ? (strip) => valuesOf(strip).length > 0 : startsWithLabel);

  return splitWhere(strips, (strip, above, row, index) => {
    const step = (strip.baseline - above.baseline) / strip.size;
    if (step > steps.wrapped || isParted(above, strip)) return true;
    const [values, held] = [valuesOf(strip), row.flatMap(valuesOf)];
    if (values.some(({ first }) => held.some((piece) => piece.first === first))) return true;
    const label = labelOf(strip);
    const labels = row.flatMap((line) => labelOf(line) ?? []);
    if (step < steps.staggered) return false;
    const next = strips[index + 1];
    const leadsNext = next && labelOf(next) && next.baseline - strip.baseline < steps.staggered * strip.size;
    if (labels.length > 0 && (label ? !labelOf(above) && !goesOn(label.text) : leadsNext)) return true;
    if (step < 0.87 * pitch && !startsAfresh(labels, label)) return false;

    if (!label) return values.length > 0 ? held.length > 0 : !strip.pieces.every((piece) => isUnder(piece, row));
    if (values.length > 0 && held.length > 0) return true;
    const isWhole = values.length === 0 && strip.pieces.length > 1 && strip.pieces.every(({ text }) => !goesOn(text));
    return isWhole || !(continuesLabel(labels, label) || (held.length > 0 && hangs(labels, strip, next)));
  });
}

/** Those after the first that hold mostly figures. */
export function valueColumnsOf(strips: readonly Strip[]): Set<number> {
  const columns = Map.groupBy(
    strips.flatMap(({ pieces }) => pieces),
    ({ first }) => first,
  );
  const isFigures = (pieces: Piece[]): boolean => countOf(pieces, ({ isValue }) => isValue) >= 0.6 * pieces.length;
  return new Set([...columns].flatMap(([column, pieces]) => (column > 0 && isFigures(pieces) ? column : [])));
}

export function labelOf({ pieces: [piece] }: Strip): Piece | undefined {
  return piece?.first === 0 ? piece : undefined;
}

function startsWithLabel(strip: Strip): boolean {
  return !goesOn(labelOf(strip)?.text ?? "a");
}

/** The usual step from one row to the next, in ems: the widest between two lines that must be in different rows. */
function pitchOf(strips: readonly Strip[], isAnchor: (strip: Strip) => boolean): number {
  const found: number[] = [];
  let widest: number | undefined;
  for (const [index, strip] of strips.entries()) {
    if (widest !== undefined)
      widest = Math.max(widest, (strip.baseline - (strips[index - 1] as Strip).baseline) / strip.size);
    if (!isAnchor(strip)) continue;
    if (widest !== undefined) found.push(widest);
    widest = 0;
  }
  return median(found.length > 2 ? found : [Math.min(...found, 2)].slice(0, found.length)) ?? 0;
}

function isUnder({ first }: Piece, row: readonly Strip[]): boolean {
  return row.some(({ pieces }) => pieces.some((piece) => piece.first === first));
}

/** In other type, or further to the left. */
function startsAfresh(labels: readonly Piece[], label: Piece | undefined): boolean {
  const [above, word] = [labels.at(-1)?.words[0], label?.words[0]];
  if (!above || !word || goesOn(word.text)) return false;
  return (
    (word.isBold && !above.isBold) ||
    word.text.endsWith(":") ||
    (labels.length > 1 && word.left < above.left - 0.3 * word.size)
  );
}

function continuesLabel(labels: readonly Piece[], label: Piece): boolean {
  const [first, last] = [labels[0], labels.at(-1)];
  if (!first || !last || last.text.endsWith(":") || first.words[0]?.isBold !== label.words[0]?.isBold) return false;
  return (
    (!last.isValue && unfinished.test(last.text)) ||
    (goesOn(label.text) && /^\p{Lu}/u.test(first.text) && !label.isValue)
  );
}

/** A label's second line may be indented. So may a subheading, but then the next row is indented as far. */
function hangs([first]: readonly Piece[], { pieces: [label, other] }: Strip, next: Strip | undefined): boolean {
  if (!first || !label || other) return false;
  const slack = 0.2 * (label.words[0] as Word).size;
  const after = next && labelOf(next);
  return label.left > first.left + slack && label.right < first.right && (!after || after.left < label.left - slack);
}
