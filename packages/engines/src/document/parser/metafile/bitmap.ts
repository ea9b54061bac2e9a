const fileHeadBytes = 14;

/** Windows' programs keep a bitmap without its file's head. */
export function bitmapFileOf(bitmap: Buffer, headBytes = headBytesOf(bitmap)): Buffer {
  const head = Buffer.alloc(fileHeadBytes);
  head.write("BM");
  head.writeUInt32LE(fileHeadBytes + bitmap.length, 2);
  head.writeUInt32LE(fileHeadBytes + headBytes, 10);
  return Buffer.concat([head, bitmap]);
}

/** With its colours, or the masks of its channels. */
function headBytesOf(bitmap: Buffer): number {
  const [own, bits, packing] = [bitmap.readUInt32LE(0), bitmap.readUInt16LE(14), bitmap.readUInt32LE(16)];
  const colours = bitmap.readUInt32LE(32) || (bits <= 8 ? 2 ** bits : packing === 3 && own === 40 ? 3 : 0);
  return own + 4 * colours;
}
