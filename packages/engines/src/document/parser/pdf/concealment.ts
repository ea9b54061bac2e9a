import { boxOf, centreOf, heightOf, holds, meets, turned, widthOf } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";
import { black, type Colour, concealmentOf, white } from "../../../writer/colour.ts";
import type { Marks } from "../../../writer/model.ts";
import { clipOf } from "./clips.ts";
import type { Hit, Marking } from "./marking.ts";
import type { Paint, Shape } from "./paint.ts";
import type { Pdf } from "./pdfium.ts";
import { Sight } from "./sight.ts";
import type { PdfWord } from "./words.ts";

/** With `isBarred`, what lies over it is about as high as its line. */
type Doubt = Hit & { isBarred?: boolean };

const hidden: Marks = { concealment: "hidden" };
const redacted: Marks = { concealment: "redacted" };

/**
 * Marks the words that a reader does not see. What is drawn only tells which to doubt, since blending, clipping and
 * patterns all have a say. Those are then looked for on the page as PDFium shows it.
 */
export function markConcealed(pdf: Pdf, page: number, paint: Paint, marking: Marking, isScan: boolean): void {
  const layerOf = ({ style }: PdfWord): number => paint.texts.get(style.object)?.layer ?? 0;
  const pageArea = widthOf(paint.bounds) * heightOf(paint.bounds);
  const grounds = new Map<PdfWord, Shape>();
  const doubts: Doubt[] = [];
  for (const shape of paint.shapes) {
    // A picture as large as that is a scan over its own text, or a watermark.
    const mayCover =
      shape.colour === undefined
        ? widthOf(shape) * heightOf(shape) < pageArea / 3
        : shape.isSolid || isDark(shape.colour);
    for (const hit of marking.under(shape)) {
      const isOver = shape.layer > layerOf(hit.word);
      if (isOver && mayCover && widthOf(hit) > 0.2 * hit.word.size)
        doubts.push({ ...hit, isBarred: heightOf(hit.box) < 3 * hit.word.size });
      else if (widthOf(hit) > widthOf(hit.word) / 2 && (!isOver || hit.word.style.ink === undefined))
        grounds.set(hit.word, shape);
      else if (!isOver && shape.colour !== undefined && concealmentOf(hit.word.style.ink, shape.colour))
        doubts.push(hit);
    }
  }

  const clips = new Map<number, Box | undefined>();
  for (const word of marking.words) {
    const { ink, isTiny, object } = word.style;
    const whole = { word, left: word.left, right: word.right };
    const ground = grounds.get(word);
    const box = turned(boxOf(word), -word.angle);
    const text = paint.texts.get(object);
    if (isTiny || !meets(box, paint.bounds)) marking.mark(whole, hidden);
    else if (ink === undefined) {
      if (ground && !ground.isSolid && !isScan) doubts.push(whole);
      else if (!isScan) marking.mark(whole, ground?.colour !== undefined && isDark(ground.colour) ? redacted : hidden);
    } else if (text?.isInLayer || mayBlendIn(ink, ground)) doubts.push(whole);
    else {
      const clip = text && clipOf(pdf, object, text.outer, clips);
      if (clip && !meets(clip, box)) doubts.push(whole);
    }
  }
  if (doubts.length > 0) settle(doubts, new Sight(pdf, page, paint, doubts), marking);
}

function mayBlendIn(ink: Colour, ground: Shape | undefined): boolean {
  if (ground && ground.colour === undefined) return false;
  return (
    (ground !== undefined && concealmentOf(ink, ground.colour) !== undefined) ||
    (!ground?.isSolid && ink !== black && concealmentOf(ink, white) !== undefined)
  );
}

function isDark(colour: Colour): boolean {
  return concealmentOf(colour, colour) === "redacted";
}

function settle(doubts: readonly Doubt[], sight: Sight, marking: Marking): void {
  const unseen = doubts.flatMap((hit) => {
    const { showsWord, isPlain, isBlack, isPale } = sight.at(hit);
    // Unpainted text stands for letters that are there as a picture or as shapes.
    if (hit.word.style.ink === undefined ? !isPlain && !isBlack : showsWord) return [];
    // A bar of any colour is meant as a black one is.
    return { hit, marks: isBlack || (hit.isBarred && !isPale) ? redacted : hidden };
  });
  // The later mark wins.
  for (const wanted of [hidden, redacted])
    for (const { hit, marks } of unseen) if (marks === wanted) marking.mark(hit, marks);
}

/** A proper redaction leaves a black bar in a line, with no text under it. Each is given as a word. */
export function emptyRedactionsOf({ shapes }: Paint, marking: Marking): PdfWord[] {
  const bars = shapes.filter(
    (shape) =>
      shape.isSolid && shape.colour !== undefined && isDark(shape.colour) && widthOf(shape) > 1.5 * heightOf(shape),
  );
  // A chart's bars start together.
  const starts = Map.groupBy(bars, ({ left }) => Math.round(left));
  return bars.flatMap((bar) => {
    const height = heightOf(bar);
    if (new Set(starts.get(Math.round(bar.left))?.map(({ right }) => Math.round(right))).size > 2) return [];
    const beside = marking
      .under({ ...bar, left: bar.left - 1.5 * height, right: bar.right + 1.5 * height })
      .map(({ word }) => word);
    const word = beside.findLast(({ right }) => right < centreOf(bar)) ?? beside[0];
    if (word?.angle !== 0 || height < 0.7 * word.size || height > 2 * word.size) return [];
    if (
      beside.some((other) => holds(bar, centreOf(other), bar.top) || holds(boxOf(other), centreOf(bar), other.baseline))
    )
      return [];
    const order = word.order + (word.right < centreOf(bar) ? 0.5 : -0.5);
    return { ...word, text: "█", left: bar.left, right: bar.right, order, isSpaced: true, marks: redacted };
  });
}
