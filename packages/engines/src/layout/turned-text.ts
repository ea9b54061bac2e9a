import { boxOf, countOf, median, meets, rangeOf, splitWhere, turned } from "./geometry.ts";
import { linesOfWords } from "./lines.ts";
import type { Word } from "./page.ts";
import { runsOf, textOf } from "./runs.ts";
import type { Span } from "./spans.ts";

const maxHeadingChars = 60;

/**
 * Short lines that stand turned, side by side, are the headings of narrow columns or a chart's labels. Each becomes
 * one word at `angle`, where its foot is. Other turned words are left as they are.
 */
export function withHeadingsUpright(words: Word[], angle: number): Word[] {
  if (words.every((word) => word.angle === angle)) return words;
  const byAngle = Map.groupBy(words, (word) => word.angle);
  const text = rangeOf(byAngle.get(angle) ?? []);
  return [...byAngle].flatMap(([own, alike]) => {
    if (own === angle) return alike;
    const feet = linesOfWords(alike).flatMap(({ spans }) =>
      spans.length === 1 ? footOf(spans[0] as Span, angle) : [],
    );
    const inside = feet.filter(
      ({ foot }) => foot.right > text.left && foot.left < text.right + foot.size && foot.text.length <= maxHeadingChars,
    );
    const levels = splitWhere(
      inside.sort((a, b) => a.foot.baseline - b.foot.baseline),
      ({ foot }, before) => foot.baseline - before.foot.baseline > foot.size,
    );
    const headings = levels
      .filter((level) => level.length > 1)
      .flatMap((level) =>
        level.map(({ foot, span }) => ({ span, foot: { ...foot, baseline: level.at(-1)?.foot.baseline ?? 0 } })),
      );
    const taken = new Set(headings.flatMap(({ span }) => span.words));
    return [...headings.map(({ foot }) => foot), ...alike.filter((word) => !taken.has(word))];
  });
}

function footOf(span: Span, angle: number): { span: Span; foot: Word }[] {
  const first = span.words[0] as Word;
  if (span.words.some(({ marks }) => marks !== first.marks)) return [];
  const ends = [span.left, span.right].map((x) => turned(boxOf({ ...span, left: x, right: x }), angle - first.angle));
  const { left, right, bottom } = ends.reduce((a, b) => (a.bottom > b.bottom ? a : b));
  return [
    {
      span,
      foot: { ...first, text: textOf(runsOf(span.words)), left, right, baseline: bottom, angle, isSpaced: true },
    },
  ];
}

/** Watermarks and stamps: words at a slant or in huge type, which lie over others and are no part of their lines. */
export function overlaysOf(words: readonly Word[], em: number): Set<Word> {
  const large = words.filter(({ size }) => size > 2 * em);
  if (large.length === 0 || large.length > 100) return new Set();
  const small = words.filter(({ size }) => size <= 2 * em).map((word) => turned(boxOf(word), -word.angle));
  const isOver = (span: Span): boolean => {
    const { angle } = span.words[0] as Word;
    const box = turned({ ...boxOf(span), top: span.baseline - 0.6 * span.size, bottom: span.baseline }, -angle);
    return angle % 90 !== 0 || (span.length > 1 && countOf(small, (other) => meets(other, box)) > 0);
  };
  const spans = [...Map.groupBy(large, ({ angle }) => angle).values()].flatMap((alike) =>
    linesOfWords(alike).flatMap((line) => line.spans),
  );
  return new Set(spans.filter(isOver).flatMap((span) => span.words));
}

/** The size of a page's usual type. */
export function emOf(words: readonly Word[]): number {
  return median(words.map(({ size }) => size)) ?? 1;
}
