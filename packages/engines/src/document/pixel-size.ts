export interface PixelSize {
  width: number;
  height: number;
  perInch: number;
}

const screenPerInch = 96;
const inchesPerMetre = 39.37;

/** What the start of a PNG, a GIF or a JPEG says, with nothing decoded. */
export function pixelSizeOf(start: Buffer): PixelSize | undefined {
  const signature = start.length < 24 ? "" : start.toString("latin1", 0, 16);
  if (signature.startsWith("GIF8"))
    return { width: start.readUInt16LE(6), height: start.readUInt16LE(8), perInch: screenPerInch };
  if (signature.startsWith("\xff\xd8")) return sizeOfJpeg(start);
  if (!signature.startsWith("\x89PNG") || !signature.endsWith("IHDR")) return undefined;
  const at = start.subarray(0, 4096).indexOf("pHYs");
  const perInch = at > 0 && start[at + 12] === 1 ? start.readUInt32BE(at + 4) / inchesPerMetre : 0;
  return { width: start.readUInt32BE(16), height: start.readUInt32BE(20), perInch: perInch || screenPerInch };
}

function sizeOfJpeg(file: Buffer): PixelSize | undefined {
  const perUnit = file.toString("latin1", 6, 10) === "JFIF" ? [0, 1, 2.54][file.readUInt8(13)] : 0;
  const perInch = (perUnit ?? 0) * file.readUInt16BE(14) || screenPerInch;
  for (let at = 2; at + 9 < file.length; at += 2 + file.readUInt16BE(at + 2)) {
    const isFrame = [0xffc0, 0xffc1, 0xffc2].includes(file.readUInt16BE(at));
    if (isFrame) return { width: file.readUInt16BE(at + 7), height: file.readUInt16BE(at + 5), perInch };
  }
  return undefined;
}
