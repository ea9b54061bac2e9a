import { crc32 } from "node:zlib";
import {
  boundsOf,
  boxOf,
  encloses,
  grown,
  heightOf,
  meets,
  overlapOf,
  turned,
  widthOf,
} from "../../../layout/geometry.ts";
import type { Box, Figure } from "../../../layout/page.ts";
import type { Picture } from "../../../writer/model.ts";
import type { Output } from "../output.ts";
import { pictureOf } from "../pictures.ts";
import { drawnCodesOf } from "./drawn-codes.ts";
import { letteringOf } from "./lettering.ts";
import type { Image, Paint } from "./paint.ts";
import type { Pdf } from "./pdfium.ts";
import type { Style } from "./styles.ts";
import type { PageText, PdfWord } from "./words.ts";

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

interface Sheet {
  pdf: Pdf;
  number: number;
  text: PageText;
  paint: Paint;
  stamps: Box[];
}

/** A page's pictures: those that have places among its words, and those that follow them. */
export function picturesOn(
  { pdf, number, text, paint, stamps }: Sheet,
  output: Output,
): { figures: Figure[]; following: Picture[] } {
  const asScan = (name = `${number}`) => ({ figures: [], following: [{ name, role: "scan" as const }] });
  if (isGarbled(text) || isAllDrawn(text, paint)) return asScan();

  const nameOf = (box: Box): string => [number, box.left, box.top, box.right, box.bottom].join(" ");
  const isSearchable = text.characters >= fewChars && hasScannersText(text, paint);
  const unread = isSearchable ? addedToScan(text, paint) : paint.images;
  const groups = touching(unread.filter((image) => meets(image, paint.bounds) && !isShading(pdf, image)));
  const lettering = touching(
    letteringOf(paint.blots).filter((line) => meets(line, paint.bounds) && wordsOver(line, text).length === 0),
    (line) => 1.5 * heightOf(line),
  );
  if (!groups || !lettering) return isSearchable ? { figures: [], following: [] } : asScan();
  const identityOf = (images: Image[]): string => identify(pdf, images, paint);
  // A scan under a stamp, or the paper of a letterhead.
  if (groups.some((images) => areaOf(boundsOf(images)) > pictureShares.background * areaOf(paint.bounds)))
    return asScan(
      stamps.length + lettering.length > 0 ? undefined : output.pictureName(identityOf(groups.flat()), `${number}`),
    );

  const figureAt = (box: Box, identity: () => string): Figure[] => {
    const size = { width: widthOf(box) / pointsPerInch, height: heightOf(box) / pointsPerInch };
    const picture = pictureOf({ name: nameOf(box), ...size, isInMargin: isAtHead(box, text, paint) });
    if (picture.role === "ornament") return [];
    return [{ ...box, picture: { ...picture, name: output.pictureName(identity(), picture.name) } }];
  };
  const pictured = groups
    .filter((images) => isSearchable || !hasOwnText(boundsOf(images), text))
    .flatMap((images) => figureAt(boundsOf(images), () => identityOf(images)));
  // All that lies on a picture is read with it.
  const isApart = (box: Box): boolean => !pictured.some((figure) => encloses(figure, box));
  const lettered = lettering
    .map(boundsOf)
    .filter(isApart)
    .flatMap((box) => figureAt(box, () => outlinesIn(box, paint)));
  const { code = [], other = [] } = Object.groupBy([...pictured, ...lettered], ({ picture }) =>
    picture.role === "code" ? "code" : "other",
  );
  const stamped = stamps
    .filter((box) => meets(box, paint.bounds) && areaOf(box) > 0 && isApart(box))
    .map((box): Picture => ({ name: nameOf(box), role: "figure" }));
  const drawn = drawnCodesOf(paint).map((box): Picture => ({ name: nameOf(box), role: "code" }));
  return { figures: other, following: [...stamped, ...code.map(({ picture }) => picture), ...drawn] };
}

/** The pictures that a scanner's own text does not speak for: those beside its words, and those pasted over them. */
function addedToScan(text: PageText, { images, texts, bounds }: Paint): Image[] {
  const layers = [...texts.values()].map(({ layer }) => layer);
  const isScanFirst = (images[0]?.layer ?? 0) < (layers[0] ?? 0);
  return images.filter(
    (image) =>
      widthOf(image) < pictureShares.background * widthOf(bounds) &&
      areaOf(image) < pictureShares.scan * areaOf(bounds) &&
      ((isScanFirst && image.layer > (layers.at(-1) ?? 0)) || wordsOver(image, text).length === 0),
  );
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
function touching<Piece extends Box>(pieces: Piece[], reachOf = (_: Piece): number => 1): Piece[][] | undefined {
  let groups: { box: Box; pieces: Piece[] }[] = [];
  for (const piece of pieces) {
    const reach = grown(piece, reachOf(piece));
    const [first = { box: piece, pieces: [] }, ...others] = groups.filter(({ box }) => meets(box, reach));
    first.pieces.push(piece);
    for (const other of others) first.pieces = first.pieces.concat(other.pieces);
    first.box = boundsOf([piece, first.box, ...others.map(({ box }) => box)]);
    groups = [...groups.filter((group) => group !== first && !others.includes(group)), first];
    if (groups.length > maxFigures) return undefined;
  }
  return groups.map((group) => group.pieces);
}

/** The same for lettering that is the same. */
function outlinesIn(box: Box, { blots }: Paint): string {
  const own = blots.filter((blot) => meets(blot, box));
  return own.map(({ left, top, segments }) => [left - box.left, top - box.top, segments].map(Math.round)).join();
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
function hasOwnText(box: Box, text: PageText): boolean {
  const over = wordsOver(box, text).filter(({ style }) => style.ink === undefined);
  return over.reduce((sum, word) => sum + word.text.length, 0) >= fewChars;
}

function wordsOver(box: Box, { words }: PageText): PdfWord[] {
  return words.filter((word) => meets(turned(boxOf(word), -word.angle), box));
}
