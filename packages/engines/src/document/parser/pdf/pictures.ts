import { boundsOf, boxOf, heightOf, overlapOf, splitWhere, turned, widthOf } from "../../../layout/geometry.ts";
import type { Box, Figure } from "../../../layout/page.ts";
import type { Image, Paint } from "./paint.ts";
import type { Pdf } from "./pdfium.ts";
import type { Style } from "./styles.ts";
import type { PageText } from "./words.ts";

/** More than a header, a footer and a scanner's stamp. */
const bodyChars = 300;
/** More than a page's number. */
const fewChars = 20;
/** Shares of the page. */
const pictureShares = { background: 0.8, scan: 0.33, besideNoText: 0.02, logo: 0.04, margin: 0.18 };
/** A paragraph of outlined letters has more than this, and a frame or a plain diagram has fewer. */
const outlinedTextSegments = 1500;
/** In points: no line of text is thinner, and no icon is larger. */
const [minSide, maxIconSide] = [7, 40];

const areaOf = (box: Box): number => widthOf(box) * heightOf(box);

function pictureShareOf({ images, bounds }: Paint): number {
  return images.reduce((sum, image) => sum + areaOf(image), 0) / areaOf(bounds);
}

/** So many of its characters have no name that OCR will read more. */
export function isGarbled({ characters, unnamed }: PageText): boolean {
  return unnamed > 0.4 * characters;
}

/** A scanner's own OCR lies unseen over its picture, or under it. */
export function hasScannersText({ words }: PageText, paint: Paint): boolean {
  if (pictureShareOf(paint) <= pictureShares.scan) return false;
  const sheet = paint.shapes.findLast(
    (shape) => shape.colour === undefined && areaOf(shape) > pictureShares.background * areaOf(paint.bounds),
  );
  const isUnseen = ({ ink, object }: Style): boolean =>
    ink === undefined || (paint.texts.get(object)?.layer ?? 0) < (sheet?.layer ?? 0);
  const unseen = words.reduce((sum, { text, style }) => sum + (isUnseen(style) ? text.length : -text.length), 0);
  return unseen > 0;
}

/** What it says may be in pictures, or in letters drawn as shapes. */
export function needsOcr(text: PageText, paint: Paint): boolean {
  const { characters } = text;
  const share = pictureShareOf(paint);
  if (characters >= fewChars && hasScannersText(text, paint)) return false;
  // A letterhead lies under a page of text.
  if (share > pictureShares.scan) return share <= pictureShares.background || characters < bodyChars;
  if (characters >= fewChars) return false;
  return share > pictureShares.besideNoText || paint.segmentCount > (characters === 0 ? 50 : outlinedTextSegments);
}

/** The pictures that may say something: all but icons, borders, shading, and logos at a page's head or foot. */
export function figuresOf(pdf: Pdf, { images, bounds }: Paint, { words }: PageText): Figure[] {
  // Some writers cut a picture into bands.
  const isBand = (image: Image, before: Image): boolean =>
    Math.abs(image.left - before.left) < 1 &&
    Math.min(Math.abs(image.top - before.bottom), Math.abs(before.top - image.bottom)) < 1;
  const isLogo = (box: Box): boolean => {
    const margin = pictureShares.margin * heightOf(bounds);
    const isOutermost = (isBeyond: (word: Box) => boolean): boolean =>
      !words.map((word) => turned(boxOf(word), -word.angle)).some((word) => overlapOf(word, box) > 0 && isBeyond(word));
    if (areaOf(box) > pictureShares.logo * areaOf(bounds)) return false;
    if (box.bottom < bounds.top + margin) return isOutermost(({ bottom }) => bottom < box.top);
    return box.top > bounds.bottom - margin / 1.5 && isOutermost(({ top }) => top > box.bottom);
  };
  return splitWhere(images, (image, before) => !isBand(image, before)).flatMap((bands) => {
    const box = boundsOf(bands);
    const sides = [widthOf(box), heightOf(box)];
    if (Math.min(...sides) < minSide || Math.max(...sides) < maxIconSide) return [];
    const { object } = bands[0] as Image;
    pdf.calls.FPDFImageObj_GetImagePixelSize(object, pdf.scratch, pdf.scratch + 4);
    const [width, height] = [pdf.integer(0), pdf.integer(1) * bands.length];
    if (Math.min(width, height) < minSide || isLogo(box)) return [];
    const name = `${width}x${height}, ${pdf.calls.FPDFImageObj_GetImageDataRaw(object, 0, 0)} bytes`;
    return { ...box, picture: { name, role: "figure" as const } };
  });
}
