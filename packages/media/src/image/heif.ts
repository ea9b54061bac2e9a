import { readRange } from "../file-source.ts";

/** The list of items comes first, and takes a few kilobytes. */
const headBytes = 1024 * 1024;
const alphaNames = /auxiliary:alpha|hevc:2015:auxid:1\0/;
const pictureTypes = ["hvc1", "av01", "avc1", "jpeg", "grid"];

interface Box {
  type: string;
  body: Buffer;
}

interface Items {
  /** The item that holds the picture's transparency. */
  alphaId?: number;
  /** Those that a viewer offers: no tiles, thumbnails, depth maps or gain maps. */
  pictureCount: number;
}

/** What a HEIF's or AVIF's items are for. ffmpeg lists them all alike, so a depth map looks like an alpha plane. */
export async function readItems(path: string, pictureId: number | undefined): Promise<Items | undefined> {
  try {
    const meta = boxesOf(bodyOf(boxesOf(await readRange(path, 0, headBytes)), "meta").subarray(4));
    const references = referencesOf(bodyOf(meta, "iref"));
    const alphaIds = itemsMarkedAlpha(boxesOf(bodyOf(meta, "iprp")));
    const alpha = references.find(
      ({ type, from, to }) => type === "auxl" && alphaIds.has(from) && to.some((id) => id === pictureId),
    );
    const helpers = new Set(references.flatMap(({ type, from, to }) => (type === "dimg" ? to : [from])));
    const others = shownPictures(bodyOf(meta, "iinf")).filter((id) => id !== pictureId && !helpers.has(id));
    return { alphaId: alpha?.from, pictureCount: 1 + others.length };
  } catch (error) {
    // A list that ends early. The decoder has the last word on such a file.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function boxesOf(bytes: Buffer): Box[] {
  const boxes: Box[] = [];
  for (let at = 0; at + 8 <= bytes.length && bytes.readUInt32BE(at) >= 8; at += bytes.readUInt32BE(at)) {
    boxes.push({
      type: bytes.toString("latin1", at + 4, at + 8),
      body: bytes.subarray(at + 8, at + bytes.readUInt32BE(at)),
    });
  }
  return boxes;
}

const bodyOf = (boxes: readonly Box[], name: string): Buffer =>
  boxes.find(({ type }) => type === name)?.body ?? Buffer.alloc(0);

/** A box's later versions have wider ids. */
const idWidthOf = (body: Buffer, firstWideVersion = 1): number => ((body[0] ?? 0) >= firstWideVersion ? 4 : 2);

function referencesOf(iref: Buffer): { type: string; from: number; to: number[] }[] {
  const width = idWidthOf(iref);
  return boxesOf(iref.subarray(4)).map(({ type, body }) => ({
    type,
    from: body.readUIntBE(0, width),
    to: Array.from({ length: body.readUInt16BE(width) }, (_, index) =>
      body.readUIntBE(width + 2 + index * width, width),
    ),
  }));
}

function itemsMarkedAlpha(iprp: readonly Box[]): Set<number> {
  const isAlpha = boxesOf(bodyOf(iprp, "ipco")).map(
    ({ type, body }) => type === "auxC" && alphaNames.test(body.toString("latin1")),
  );
  const ipma = bodyOf(iprp, "ipma");
  const idWidth = idWidthOf(ipma);
  const [indexWidth, indexMask] = (ipma[3] ?? 0) & 1 ? [2, 0x7fff] : [1, 0x7f];
  const ids = new Set<number>();
  for (let at = 8; at < ipma.length; ) {
    const id = ipma.readUIntBE(at, idWidth);
    const end = at + idWidth + 1 + ipma.readUInt8(at + idWidth) * indexWidth;
    for (at += idWidth + 1; at < end; at += indexWidth) {
      if (isAlpha[(ipma.readUIntBE(at, indexWidth) & indexMask) - 1]) ids.add(id);
    }
  }
  return ids;
}

function shownPictures(iinf: Buffer): number[] {
  return boxesOf(iinf.subarray(4 + idWidthOf(iinf))).flatMap(({ body }) => {
    const width = idWidthOf(body, 3);
    const isHidden = (body.readUInt8(3) & 1) !== 0;
    const isPicture = pictureTypes.includes(body.toString("latin1", 6 + width, 10 + width));
    return isPicture && !isHidden ? [body.readUIntBE(4, width)] : [];
  });
}
