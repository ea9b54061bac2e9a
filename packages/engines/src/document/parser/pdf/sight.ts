import { boundsOf, heightOf, turned, widthOf } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";
import { type Bitmap, bitmapOf } from "./bitmap.ts";
import type { Hit } from "./marking.ts";
import { boundsOfObject } from "./matrix.ts";
import type { Paint } from "./paint.ts";
import type { Pdf } from "./pdfium.ts";

const pixelsPerPoint = 2;
const maxPixels = 2_000_000;
/** Of 255, in any channel. */
const levels = { unseen: 12, black: 80, pale: 215 };

/** The part of a page that some words are in, drawn once with them and once without. */
export class Sight {
  readonly #with: Bitmap;
  readonly #without: Bitmap;
  readonly #scale: number;
  readonly #origin: { x: number; y: number };

  constructor(pdf: Pdf, page: number, { bounds, texts }: Paint, hits: readonly Hit[]) {
    const { calls } = pdf;
    const wanted = boundsOf(hits.map(placeOf));
    const [left, top] = [Math.max(wanted.left, bounds.left), Math.max(wanted.top, bounds.top)];
    const [width, height] = [
      Math.min(wanted.right, bounds.right) - left,
      Math.min(wanted.bottom, bounds.bottom) - top,
    ].map((length) => Math.max(length, 1)) as [number, number];
    const scale = Math.min(pixelsPerPoint, Math.sqrt(maxPixels / (width * height)), 10_000 / Math.max(width, height));
    const view = {
      pageWidth: Math.round(widthOf(bounds) * scale),
      pageHeight: Math.round(heightOf(bounds) * scale),
      left: Math.floor((left - bounds.left) * scale),
      top: Math.floor((top - bounds.top) * scale),
      width: Math.ceil(width * scale) + 2,
      height: Math.ceil(height * scale) + 2,
      quarterTurns: (4 - calls.FPDFPage_GetRotation(page)) % 4,
    };
    this.#scale = scale;
    this.#origin = { x: bounds.left + view.left / scale, y: bounds.top + view.top / scale };
    this.#with = bitmapOf(pdf, page, view);

    // Of a text that is drawn twice in one place, PDFium gives only the first, which may be the one that is covered.
    const keyOf = (object: number): string => {
      const outer = texts.get(object)?.outer;
      return outer
        ? Object.values(boundsOfObject(pdf, object, outer))
            .map(Math.round)
            .join()
        : "";
    };
    const keys = new Set(hits.flatMap(({ word }) => word.objects.map(keyOf)));
    const objects = [...texts.keys()].filter((object) => keys.has(keyOf(object)));
    for (const object of objects) calls.FPDFPageObj_SetIsActive(object, 0);
    this.#without = bitmapOf(pdf, page, view);
    for (const object of objects) calls.FPDFPageObj_SetIsActive(object, 1);
  }

  /** Whether the word changes anything there, and how the place looks without it. */
  at(hit: Hit): { showsWord: boolean; isPlain: boolean; isBlack: boolean; isPale: boolean } {
    const { pixels, stride, width, height } = this.#without;
    const box = placeOf(hit);
    const pixelRange = (from: number, to: number, origin: number, count: number): [number, number] => {
      const first = Math.min(count - 1, Math.max(0, Math.ceil((from - origin) * this.#scale)));
      return [first, Math.min(count, Math.max(first + 1, Math.floor((to - origin) * this.#scale)))];
    };
    const [left, right] = pixelRange(box.left, box.right, this.#origin.x, width);
    const [top, bottom] = pixelRange(box.top, box.bottom, this.#origin.y, height);
    let [changed, dark, darkest, lightest] = [0, 0, 255, 0];
    for (let y = top; y < bottom; y++) {
      for (let at = y * stride + 3 * left; at < y * stride + 3 * right; at++) {
        const level = pixels[at] as number;
        if (Math.abs(level - (this.#with.pixels[at] as number)) > levels.unseen) changed++;
        if (level < levels.black) dark++;
        // Green stands for brightness.
        if ((at - y * stride) % 3 !== 1) continue;
        darkest = Math.min(darkest, level);
        lightest = Math.max(lightest, level);
      }
    }
    const count = 3 * (right - left) * (bottom - top);
    // A bar may carry a label of its own, and may let the edge of a letter show.
    const isBlack = dark > 0.7 * count;
    return {
      showsWord: changed > (isBlack ? 0.03 * count : 0),
      isPlain: lightest - darkest <= 2 * levels.unseen,
      isBlack,
      isPale: lightest > levels.pale,
    };
  }
}

/** The height of the small letters, or all of a sign's. */
function placeOf({ word: { baseline, size, angle, text }, left, right }: Hit): Box {
  const [above, below] = /[\p{L}\p{N}]/u.test(text) ? [0.55, -0.03] : [0.75, 0.2];
  const inset = Math.min(0.05 * size, (right - left) / 4);
  return turned(
    { left: left + inset, right: right - inset, top: baseline - above * size, bottom: baseline + below * size },
    -angle,
  );
}
