/** Of a PNG or a GIF, the formats of icons and codes, which start with it. */
export function pixelSizeOf(start: Buffer): { width: number; height: number } | undefined {
  const signature = start.length < 24 ? "" : start.toString("latin1", 0, 16);
  if (signature.startsWith("\x89PNG") && signature.endsWith("IHDR"))
    return { width: start.readUInt32BE(16), height: start.readUInt32BE(20) };
  return signature.startsWith("GIF8") ? { width: start.readUInt16LE(6), height: start.readUInt16LE(8) } : undefined;
}
