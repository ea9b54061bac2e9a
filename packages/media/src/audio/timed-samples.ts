export interface TimedSamples {
  seconds: number;
  channelCount: number;
  /** Two for each sample. The channels take turns. */
  bytes: Uint8Array;
}

/** Has ffmpeg write what `timedSamplesReader` reads. WAV would be simpler, but has no timestamps. */
export const asTimedSamples = [
  ...["-c:a", "pcm_s16le", "-map_metadata", "-1", "-map_chapters", "-1", "-bitexact"],
  ...["-f", "matroska", "-write_crc32", "0", "-cluster_size_limit", "65536", "-flush_packets", "0", "-"],
];

const ids = { channels: 0x9f, clusterTime: 0xe7, block: 0xa1, simpleBlock: 0xa3 };
/** Segment, Tracks, TrackEntry, Audio, Cluster and BlockGroup: the elements that hold those. */
const parents = new Set([0x18538067, 0x1654ae6b, 0xae, 0xe1, 0x1f43b675, 0xa0]);

const blockHeaderBytes = 4;

/** Takes that Matroska stream in chunks as it comes, and hands on each of its blocks. */
export function timedSamplesReader(take: (block: TimedSamples) => void): (chunk: Buffer) => void {
  let pending: Buffer = Buffer.alloc(0);
  let channelCount = 1;
  let clusterMilliseconds = 0;

  function takeElement(id: number, start: number, end: number): void {
    if (id === ids.channels) channelCount = numberAt(pending, start, end);
    if (id === ids.clusterTime) clusterMilliseconds = numberAt(pending, start, end);
    if (id !== ids.block && id !== ids.simpleBlock) return;
    const seconds = (clusterMilliseconds + pending.readInt16BE(start + 1)) / 1000;
    take({ seconds, channelCount, bytes: pending.subarray(start + blockHeaderBytes, end) });
  }

  return (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    let at = 0;
    for (;;) {
      const sizeAt = at + widthOf(pending[at]);
      const start = sizeAt + widthOf(pending[sizeAt]);
      if (pending.length < start) break;

      const id = numberAt(pending, at, sizeAt);
      const leadingBits = pending.readUInt8(sizeAt) & (0xff >> (start - sizeAt));
      const end = start + (parents.has(id) ? 0 : numberAt(pending, sizeAt + 1, start, leadingBits));
      if (pending.length < end) break;
      takeElement(id, start, end);
      at = end;
    }
    pending = pending.subarray(at);
  };
}

/** An id or a size has one byte more than it has leading zero bits. */
const widthOf = (firstByte = 0): number => Math.clz32(firstByte) - 23;

function numberAt(bytes: Buffer, start: number, end: number, leading = 0): number {
  let total = leading;
  for (let at = start; at < end; at++) total = total * 256 + (bytes[at] as number);
  return total;
}
