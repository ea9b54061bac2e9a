import { countOf, overlapOf, rangeOf, widthOf } from "../geometry.ts";
import { isMarker, type Line } from "../lines.ts";
import type { Range } from "../page.ts";
import type { Span } from "../spans.ts";
import { Rules, type Ruling } from "./rules.ts";
import { goesOn, isData, type Piece, type Strip, stripOf } from "./strips.ts";

export interface Stretch {
  start: number;
  end: number;
}

/** In ems, between baselines. */
const steps = { wrapped: 1.6, close: 2.3, far: 3.8 };
const maxLoneLines = 12;
const caption = /^(?:table|tabelle|tableau|tabla|exhibit|figure|chart|sources?|notes?)\b ?[\dA-Z:.]/i;

/** Finds where among a column's lines a table may start and end. */
export class Stretches {
  readonly #lines: readonly Line[];
  readonly #ruling: Ruling;
  readonly #strips: Strip[] = [];

  constructor(lines: readonly Line[], ruling: Ruling) {
    this.#lines = lines;
    this.#ruling = ruling;
  }

  strips({ start, end }: Stretch): Strip[] {
    return Array.from({ length: end - start }, (_, index) => this.#strip(start + index)).filter(
      ({ pieces }) => pieces.length > 0,
    );
  }

  /** The next lines that start and end with one of several cells, with no prose or wide gap among them. */
  coreFrom(from: number): Stretch | undefined {
    for (let start = from; start < this.#lines.length - 1; start++) {
      if (!this.#hasCells(start)) continue;
      const end = this.#endFrom(start);
      if (end > start + 1 && !this.#isCaption(start, end)) return { start, end };
    }
    return undefined;
  }

  /** With the lone headings above it, and the last lines of wrapped cells below. */
  widened({ start, end }: Stretch, columns: readonly Range[], floor: number): Stretch {
    const [range, stub, second] = [rangeOf(columns), columns[0] as Range, columns[1] as Range];
    const isInside = ({ left, right }: Range, em: number): boolean =>
      left > range.left - em && right < range.right + 2 * em;
    const crossed = (piece: Range): number => countOf(columns, (column) => overlapOf(column, piece) > 0);
    let [first, last] = [start, end];
    for (; first > floor; first--) {
      const { pieces, size } = this.#strip(first - 1);
      const [piece] = pieces;
      if (!piece || !isInside(rangeOf(pieces), size) || this.#step(first) > steps.close || caption.test(piece.text))
        break;
      if (this.#ruled(first, range) > 0.95 && !this.#isRuledAbove(first - 1, range, stub)) break;
      const isHeading = (own: Piece): boolean =>
        own.left > stub.right &&
        (crossed(own) <= 1 || this.#ruled(first, own) > 0.9 || widthOf(own) < 0.4 * widthOf(range));
      const isUnderTop =
        (piece.left > stub.right || piece.right < second.left) && this.#isRuledAbove(first - 1, range, stub);
      // The first column's heading may be centred between two lines of the others'.
      const isBeside = piece.right < second.left && this.#step(first) < 0.9;
      if (!isUnderTop && !isBeside && !pieces.every(isHeading)) break;
    }
    for (; last < this.#lines.length; last++) {
      const { pieces, size } = this.#strip(last);
      const [piece] = pieces;
      if (!piece || !isInside(piece, size) || crossed(piece) !== 1 || this.#step(last) > steps.wrapped) break;
      if (this.#ruled(last, range) > 0.6 || Math.abs(size - this.#strip(last - 1).size) > size / 20) break;
      if (piece.left < stub.right && !goesOn(piece.text) && this.#ruled(last + 1, range) < 0.9) break;
    }
    return { start: first, end: last };
  }

  #strip(index: number): Strip {
    this.#strips[index] ??= stripOf(this.#lines[index] as Line, this.#ruling.upright);
    return this.#strips[index];
  }

  /** From the line before to this one, in ems. */
  #step(index: number): number {
    const [above, line] = [this.#lines[index - 1] as Line, this.#lines[index] as Line];
    return (line.baseline - above.baseline) / Math.max(line.size, above.size);
  }

  /** How much of a stretch is ruled just above a line. */
  #ruled(index: number, range: Range): number {
    const [above, line] = [this.#lines[index - 1], this.#lines[index]];
    const low = Math.max(above?.baseline ?? -Infinity, line ? line.baseline - 2.5 * line.size : -Infinity);
    const high = Math.min(line ? line.baseline - line.size / 2 : Infinity, low + 2.5 * this.#ruling.em);
    return this.#ruling.level.coverage(low, high, range);
  }

  /** Whether a table's top rule is a few lines up, with no caption under it. */
  #isRuledAbove(index: number, range: Range, stub: Range): boolean {
    for (let at = index; at >= 0 && at > index - 6; at--) {
      const [piece] = this.#strip(at).pieces;
      if (piece && piece.left < stub.right && widthOf(piece) > Math.max(1.2 * widthOf(stub), 0.3 * widthOf(range)))
        return false;
      if (this.#step(at + 1) > steps.close) return false;
      if (this.#ruled(at, range) > 0.95) return true;
    }
    return false;
  }

  #hasCells(index: number): boolean {
    const line = this.#lines[index] as Line;
    const { spans, left, right, baseline } = line;
    const isRuledThrough = this.#ruling.upright
      .between(left, right)
      .some(({ from, to }) => from < baseline && baseline < to);
    const last = (spans[0] as Span).words.at(-1)?.text ?? "";
    if (spans.length === 1 && !isRuledThrough && !/\d$/.test(last)) return false;
    const { pieces } = this.#strip(index);
    // With no wide gap in it, only rules or a row of figures make cells.
    const isParted = (): boolean => isRuledThrough && pieces.length > stripOf(line, Rules.none).pieces.length;
    if (spans.length === 1 && !isParted() && (pieces.length < 3 || !isData(this.#strip(index)))) return false;
    if (this.#isRunningHead(index)) return false;
    const isItem = pieces.length === 2 && isMarker(spans[0] as Span) && !pieces[1]?.isValue;
    return (
      pieces.length > 1 &&
      !isItem &&
      !(pieces.length <= 3 && caption.test(pieces[0]?.text ?? "") && /[\d:]/.test(pieces[0]?.text ?? ""))
    );
  }

  /** Or foot: a title and a page's number, set off from the rest. */
  #isRunningHead(index: number): boolean {
    const { pieces } = this.#strip(index);
    const isOutermost = this.#lines.length > 1 && (index === 0 || index === this.#lines.length - 1);
    if (!isOutermost || pieces.length !== 2 || !pieces.some(({ text }) => /^\d{1,3}$/.test(text))) return false;
    return this.#step(Math.max(index, 1)) > (index === 0 ? 2 : 3);
  }

  #endFrom(start: number): number {
    let last = start;
    let range = rangeOf(this.#strip(start).pieces);
    let fullest = this.#strip(start);
    for (let index = start + 1; index < this.#lines.length && index - last <= maxLoneLines; index++) {
      const strip = this.#strip(index);
      const [piece] = strip.pieces;
      if (this.#step(index) > steps.far) break;
      if (!piece) continue;
      if (this.#hasCells(index)) {
        const isApart = index > last + 1 || this.#step(index) > steps.close;
        if (isApart && isData(this.#strip(last)) && !fitsUnder(fullest, strip)) break;
        const isSetOff = index > start + 1 && this.#step(index) > Math.max(steps.close, 1.5 * this.#step(index - 1));
        if (isSetOff && headsOthers(strip, fullest)) break;
        if (strip.pieces.length >= fullest.pieces.length) fullest = strip;
        range = rangeOf([range, ...strip.pieces]);
        last = index;
        continue;
      }
      const whole = rangeOf(strip.pieces);
      const crossed = countOf(fullest.pieces, (other) => overlapOf(other, whole) > 0);
      const isLong = widthOf(whole) > 0.6 * widthOf(range) && whole.left < range.left + widthOf(range) / 6;
      if (
        (crossed > 1 && (isLong || fullest.pieces.length === 2)) ||
        caption.test(piece.text) ||
        strip.size > 1.15 * fullest.size
      )
        break;
    }
    return last + 1;
  }

  /** A first line that has a wide gap by chance, and lies across the columns of those below. */
  #isCaption(start: number, end: number): boolean {
    const [first, ...rest] = this.strips({ start, end: Math.min(end, start + 12) }) as [Strip, ...Strip[]];
    const fullest = rest.reduce((a, b) => (b.pieces.length > a.pieces.length ? b : a), first);
    const range = rangeOf(fullest.pieces);
    // So are a form's fields, above the table's top rule.
    const isFields = countOf(first.pieces, ({ text }) => /\p{L}[:：]/u.test(text)) > first.pieces.length / 2;
    if (isFields && [1, 2, 3, 4].some((step) => start + step < end && this.#ruled(start + step, range) > 0.95))
      return true;
    const isAcross = (piece: Piece): boolean =>
      countOf(fullest.pieces, (other) => overlapOf(other, piece) > 0) > 1 &&
      piece.left < (fullest.pieces[0] as Piece).right &&
      widthOf(piece) > widthOf(range) / 3;
    return first.pieces.some(isAcross) || (this.#step(start + 1) > steps.far - 0.8 && !fitsUnder(fullest, first));
  }
}

/** A line of headings with other columns than a block above it, such as a letter's addresses. */
function headsOthers(strip: Strip, above: Strip): boolean {
  const strays = (one: Strip, other: Strip): number =>
    countOf(one.pieces, (piece) => other.pieces.every((beside) => overlapOf(piece, beside) <= 0));
  // The headings of groups have nothing over the first column.
  const startsAlike = (above.pieces[0] as Piece).left < (strip.pieces[0] as Piece).right;
  return startsAlike && !isData(strip) && strays(strip, above) >= (strays(above, strip) > 0 ? 1 : 2);
}

/** No more than a few of a line's pieces lie across two of another's, or two under one. */
function fitsUnder(model: Strip, strip: Strip): boolean {
  const across = (one: Strip, other: Strip): number =>
    countOf(one.pieces, (piece) => countOf(other.pieces, (beside) => overlapOf(piece, beside) > 0) > 1);
  return across(model, strip) + across(strip, model) <= (isData(strip) ? strip.pieces.length / 4 : 0);
}
