import type { Box, Word } from "../../../layout/page.ts";
import type { Cursor } from "../compound/cursor.ts";
import { shown } from "../look.ts";
import { symbolFontOf } from "../symbols.ts";

export type Point = [x: number, y: number];

export interface Font {
  size: number;
  /** In tenths of a degree, against the clock. */
  slant: number;
  isBold: boolean;
  isStruck: boolean;
  characterSet: number;
  name?: string;
}

/** What a drawing can save, and go back to. */
interface State {
  font?: Font;
  alignment: number;
  pen: Point;
  /** A point is scaled and shifted by these, and then taken from the window to the viewport. */
  scale: Point;
  shift: Point;
  windowCorner: Point;
  windowSize: Point;
  viewportCorner: Point;
  viewportSize: Point;
}

const alignments = { atPen: 1, right: 2, centre: 6, bottom: 8, baseline: 24 };

const minRuleRatio = 30;
const maxPlace = 1e7;

/** Takes the orders of a Windows metafile, and keeps the words and bitmaps that they draw. */
export class Surface {
  readonly words: Word[] = [];
  readonly rules: Box[] = [];
  /** As files. */
  readonly bitmaps: Buffer[] = [];
  /** What the picture shows, if it says. */
  frame?: Box;
  /** Whether some text is given only by the numbers of its glyphs. */
  hasUnnamed = false;
  state: State = {
    alignment: 0,
    pen: [0, 0],
    scale: [1, 1],
    shift: [0, 0],
    windowCorner: [0, 0],
    windowSize: [1, 1],
    viewportCorner: [0, 0],
    viewportSize: [1, 1],
  };
  readonly #saved: State[] = [];

  save(): void {
    this.#saved.push({ ...this.state });
  }

  /** `place` counts back from the last. */
  restore(place: number): void {
    this.state = this.#saved.splice(place)[0] ?? this.state;
  }

  /** A line from the pen, or a box that is filled. Only level and upright ones part cells. */
  rule(from: Point, to: Point): void {
    const along = (axis: 0 | 1): number[] =>
      [from, to].map((end) => this.#placed(axis, end[axis])).sort((a, b) => a - b);
    const [[left = 0, right = 0], [top = 0, bottom = 0]] = [along(0), along(1)];
    const [short = 0, long = 0] = [right - left, bottom - top].sort((a, b) => a - b);
    if (long > minRuleRatio * short && long < maxPlace) this.rules.push({ left, top, right, bottom });
  }

  lineTo(point: Point): void {
    this.rule(this.state.pen, point);
    this.state.pen = point;
  }

  /** Takes that many points. */
  outline(points: Cursor, count: number, bytes: 2 | 4): void {
    const next = (): number => points.bytes(bytes).readIntLE(0, bytes);
    const all = points.many(count, (): Point => [next(), next()]);
    for (const [at, point] of all.entries()) this.rule(all[at - 1] ?? point, point);
  }

  /** `steps` leads from each character to the next. */
  write(text: string, given: Point, steps: number[]): void {
    const { font, alignment, pen } = this.state;
    const height = font?.size || 12;
    const places = [0];
    for (let at = 0; at < text.length; at++) places.push((places[at] ?? 0) + (steps[at] ?? height / 2));
    const [[x, y], width = 0] = [alignment & alignments.atPen ? pen : given, places.at(-1)];
    if (alignment & alignments.atPen) this.state.pen = [x + width, y];

    const [across, down] = [this.#placed(0, x), this.#placed(1, y)];
    const [scale, size] = [Math.abs(this.#placed(0, x + 1) - across), Math.abs(this.#placed(1, y + height) - down)];
    const angle = ((Math.round(-(font?.slant ?? 0) / 900) % 4) * 90 + 360) % 360;
    const [cos, sin] = [Math.cos, Math.sin].map((of) => Math.round(of((angle * Math.PI) / 180))) as Point;
    const before = { [alignments.right]: width, [alignments.centre]: width / 2 }[alignment & alignments.centre] ?? 0;
    const drop = { 0: 0.9, [alignments.bottom]: -0.2 }[alignment & alignments.baseline] ?? 0;
    const along = (at: number): number => across * cos + down * sin + scale * ((places[at] ?? 0) - before);
    const baseline = down * cos - across * sin + drop * size;
    if (!(size > 0 && Math.abs(baseline) + Math.abs(along(text.length)) + size < maxPlace)) return;
    for (const { 0: word, index } of text.matchAll(/\S+/g)) {
      this.words.push({
        ...shown(word, { symbolFont: symbolFontOf(font?.name), isStruck: font?.isStruck }),
        left: along(index),
        right: along(index + word.length),
        baseline,
        size,
        angle,
        order: this.words.length,
        isSpaced: index > 0,
        isBold: font?.isBold,
      });
    }
  }

  #placed(axis: 0 | 1, place: number): number {
    const { scale, shift, windowCorner, windowSize, viewportCorner, viewportSize } = this.state;
    const inWindow = place * scale[axis] + shift[axis] - windowCorner[axis];
    return (inWindow * viewportSize[axis]) / windowSize[axis] + viewportCorner[axis];
  }
}

/** The two formats differ in how wide its numbers and its name's characters are. */
export function fontIn(data: Buffer, numberBytes: 2 | 4): Font {
  const number = (at: number): number => data.readIntLE(at * numberBytes, numberBytes);
  const rest = data.subarray(5 * numberBytes);
  return {
    size: Math.abs(number(0)),
    slant: number(2),
    isBold: number(4) >= 600,
    isStruck: rest.readUInt8(2) !== 0,
    characterSet: rest.readUInt8(3),
    name: rest.toString(numberBytes === 2 ? "latin1" : "utf16le", 8, 72).split("\0", 1)[0],
  };
}
