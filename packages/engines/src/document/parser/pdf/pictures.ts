import { crc32 } from "node:zlib";
import { boundsOf, boxOf, encloses, heightOf, meets, overlapOf, turned, widthOf } from "../../../layout/geometry.ts";
import type { Box, Figure } from "../../../layout/page.ts";
import type { Picture } from "../../../writer/model.ts";
import type { Output } from "../output.ts";
import { pictureOf } from "../pictures.ts";
import { drawnCodesOf } from "./drawn-codes.ts";
import type { Image, Paint } from "./paint.ts";
import type { Pdf } from "./pdfium.ts";
import type { Style } from "./styles.ts";
import type { PageText } from "./words.ts";

/** More than a page's number. */
const fewChars = 20;
/** Shares of the page. */
const pictureShares = { background: 0.8, scan: 0.33, besideNoText: 0.02, margin: 0.18 };
/** A paragraph of outlined letters has more than this, and a frame or a plain diagram has fewer. */
const outlinedTextSegments = 1500;
/** A picture with fewer pixels on a side is a shading or a border. */
const minPixels = 7;
/** With more, the page is read as one picture. */
const maxFigures = 40;
const pointsPerInch = 72;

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

/** A page's pictures: those that have places among its words, and those that follow them. */
export function picturesOn(
  { pdf, number, text, paint }: { pdf: Pdf; number: number; text: PageText; paint: Paint },
  output: Output,
): { figures: Figure[]; following: Picture[] } {
  const asScan = (name = `${number}`) => ({ figures: [], following: [{ name, role: "scan" as const }] });
  if (isGarbled(text)) return asScan();
  if (text.characters >= fewChars && hasScannersText(text, paint)) return { figures: [], following: [] };
  if (isAllDrawn(text, paint)) return asScan();

  const nameOf = (box: Box): string => [number, box.left, box.top, box.right, box.bottom].join(" ");
  const groups = touching(paint.images.filter((image) => meets(image, paint.bounds) && !isShading(pdf, image)));
  if (!groups) return asScan();
  const identityOf = (images: Image[]): string => identify(pdf, images, paint);
  // A scan under a stamp, or the paper of a letterhead.
  if (groups.some((images) => areaOf(boundsOf(images)) > pictureShares.background * areaOf(paint.bounds)))
    return asScan(output.pictureName(identityOf(groups.flat()), `${number}`));

  const all = groups.flatMap((images): Figure[] => {
    const box = boundsOf(images);
    const size = { width: widthOf(box) / pointsPerInch, height: heightOf(box) / pointsPerInch };
    const picture = pictureOf({ name: nameOf(box), ...size, isInMargin: isAtHead(box, text, paint) });
    if (picture.role === "ornament" || hasOwnText(box, text)) return [];
    return [{ ...box, picture: { ...picture, name: output.pictureName(identityOf(images), picture.name) } }];
  });
  const { code = [], other = [] } = Object.groupBy(all, ({ picture }) => (picture.role === "code" ? "code" : "other"));
  const drawn = drawnCodesOf(paint).map((box): Picture => ({ name: nameOf(box), role: "code" }));
  return { figures: other, following: [...code.map(({ picture }) => picture), ...drawn] };
}

/** What it says may be in pictures, or in letters drawn as shapes. */
function isAllDrawn({ characters }: PageText, paint: Paint): boolean {
  if (characters >= fewChars) return false;
  const share = pictureShareOf(paint);
  if (characters > 0) return share > pictureShares.scan || paint.segmentCount > outlinedTextSegments;
  return share > pictureShares.besideNoText || paint.segmentCount > 50;
}

function isShading(pdf: Pdf, image: Image): boolean {
  pdf.calls.FPDFImageObj_GetImagePixelSize(image.object, pdf.scratch, pdf.scratch + 4);
  // A band of a picture may be one pixel high.
  return pdf.integer(0) < minPixels || (pdf.integer(1) < minPixels && heightOf(image) > pdf.integer(1) * 2);
}

/** Writers cut a picture into bands, tiles and layers. Nothing where there are too many to tell apart. */
function touching(images: Image[]): Image[][] | undefined {
  let groups: { box: Box; images: Image[] }[] = [];
  for (const image of images) {
    const reach = { left: image.left - 1, right: image.right + 1, top: image.top - 1, bottom: image.bottom + 1 };
    const [first = { box: image, images: [] }, ...others] = groups.filter(({ box }) => meets(box, reach));
    first.images.push(image);
    for (const other of others) first.images = first.images.concat(other.images);
    first.box = boundsOf([image, first.box, ...others.map(({ box }) => box)]);
    groups = [...groups.filter((group) => group !== first && !others.includes(group)), first];
    if (groups.length > maxFigures) return undefined;
  }
  return groups.map((group) => group.images);
}

/** The same for pictures that look the same: by their data, their size, and whatever is painted over them. */
function identify(pdf: Pdf, images: Image[], { shapes }: Paint): string {
  const { calls } = pdf;
  const sums = images.map(({ object }) => {
    const bytes = calls.FPDFImageObj_GetImageDataRaw(object, 0, 0);
    const at = calls.malloc(bytes);
    calls.FPDFImageObj_GetImageDataRaw(object, at, bytes);
    const sum = crc32(pdf.heap.HEAPU8.subarray(at, at + bytes));
    calls.free(at);
    return `${bytes} ${sum}`;
  });
  const box = boundsOf(images);
  const covers = shapes.filter((shape) => shape.colour !== undefined && meets(shape, box) && !encloses(shape, box));
  const places = [box, ...covers].map((one) => [one.left - box.left, one.top - box.top, widthOf(one), heightOf(one)]);
  return [...sums, ...places.flat().map(Math.round)].join();
}

/** With no words above it. What stands at a page's foot is as often a signature or a stamp. */
function isAtHead(box: Box, { words }: PageText, { bounds }: Paint): boolean {
  if (box.bottom >= bounds.top + pictureShares.margin * heightOf(bounds)) return false;
  return !words.some((word) => {
    const place = turned(boxOf(word), -word.angle);
    return overlapOf(place, box) > 0 && place.bottom < box.top;
  });
}

/** Unpainted words over a picture say what it does. */
function hasOwnText(box: Box, { words }: PageText): boolean {
  const over = words.filter((word) => word.style.ink === undefined && meets(turned(boxOf(word), -word.angle), box));
  return over.reduce((sum, { text }) => sum + text.length, 0) >= fewChars;
}
