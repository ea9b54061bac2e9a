const headerBytes = 128;
/** Everything starts on a cache line. */
const alignment = 64;

/** One named part of the file that weights.h maps. The first is empty, and its name is that of the format. */
export function record(name: string, data: Uint8Array): Uint8Array[] {
  const header = Buffer.alloc(headerBytes);
  header.write(name, 0, headerBytes - 4);
  header.writeUInt32LE(data.length, headerBytes - 4);
  return [header, data, new Uint8Array(-data.length & (alignment - 1))];
}
