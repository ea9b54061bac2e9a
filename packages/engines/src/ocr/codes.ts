import { readFileSync } from "node:fs";
import type { Loss } from "@mediabus/core/loss";
import type { Code } from "@mediabus/core/reading";
import wasmPath from "@mediabus/engines/ocr/zxing-wasm";
import { prepareZXingModule, type ReadResult, readBarcodes } from "zxing-wasm/reader";
import { boundsOf, meets } from "../layout/geometry.ts";
import type { Box } from "../layout/page.ts";
import { type Raster, toGrey, toPgm } from "./grey.ts";
import { markdownOf } from "./markdown.ts";
import { boxIn } from "./region.ts";

export interface Codes {
  codes: Code[];
  /** What each covers, also one that could not be read, in the pixels given. */
  places: Box[];
  losses: Loss[];
}

/** A PNG, a GIF or a JPEG, which the library decodes inside its WebAssembly. */
type SmallFile = Pick<Raster, "width" | "height"> & { file: Uint8Array };

export const unreadCode: Loss = { code: "unreadContent", message: "A QR code is too damaged or blurred to be read." };
/** A barcode must read alike along this many lines, since one line through print can pass for a short one. */
const minLineCount = 4;

// Left to itself, the library would fetch its WebAssembly from a CDN.
prepareZXingModule({
  overrides: { wasmBinary: readFileSync(new URL(wasmPath, import.meta.url)).buffer },
});

/** The QR codes and barcodes in a picture, from top to bottom. `scale` is its pixels for each of the original's. */
export async function readCodes(picture: Raster | SmallFile, scale = 1): Promise<Codes> {
  const file = "file" in picture ? picture.file : toPgm(toGrey(picture));
  const results = await readBarcodes(file, { returnErrors: true, minLineCount, textMode: "HRI" });
  const read = results.filter(({ isValid }) => isValid).sort((a, b) => placeOf(a).top - placeOf(b).top);
  // Its three squares and its format were found, which print does not do by chance.
  const damaged = results.filter(
    (result) =>
      result.format === "QRCode" &&
      /checksum/i.test(result.error) &&
      !read.some((other) => meets(placeOf(other), placeOf(result))),
  );
  return {
    codes: read.map((result) => ({
      format: result.format,
      text: result.text,
      box: boxIn(picture, placeOf(result), scale),
    })),
    places: [...read, ...damaged].map(placeOf),
    losses: damaged.length > 0 ? [unreadCode] : [],
  };
}

/** A line of Markdown for each. */
export function linesOfCodes(codes: readonly Code[]): string {
  const lines = codes.map(({ format, text }) => `${format.includes("QR") ? "QR code" : "Barcode"}: ${text}`);
  return markdownOf((writer) => writer.paragraph([...new Set(lines)].join("\n")));
}

function placeOf({ position }: ReadResult): Box {
  return boundsOf(Object.values(position).map(({ x, y }) => ({ left: x, right: x, top: y, bottom: y })));
}
