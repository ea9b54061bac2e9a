import { samplesOf } from "./wav.ts";

export interface TimedSamples {
  seconds: number;
  channelCount: number;
  /** The channels take turns. */
  samples: Int16Array;
}

/** Has ffmpeg write what `timedSamplesReader` reads. WAV would be simpler, but has no timestamps. */
export const asTimedSamples = [
  ...["-c:a", "pcm_s16le", "-map_metadata", "-1", "-map_chapters", "-1", "-bitexact"],
  ...["-f", "matroska", "-write_crc32", "0", "-cluster_size_limit", "65536", "-flush_packets", "0", "-"],
];

const ids = { channels: 0x9f, clusterTime: 0xe7, block: 0xa1, simpleBlock: 0xa3 };
/** Segment, Tracks, TrackEntry, Audio, Cluster and BlockGroup: the elements that hold those. */
const parents = new Set([0x18538067, 0x1654ae6b, 0xae, 0xe1, 0x1f43b675, 0xa0]);

/** Takes that Matroska stream in chunks as it comes, and hands on each of its blocks. */
export function timedSamplesReader(take: (block: TimedSamples) => void): (chunk: Buffer) => void {
  let pending: Buffer = Buffer.alloc(0);
  let channelCount = 1;
  let clusterMilliseconds = 0;

  function takeElement(id: number, body: Buffer): void {
    if (id === ids.channels) channelCount = numberOf(body);
    if (id === ids.clusterTime) clusterMilliseconds = numberOf(body);
    if (id !== ids.block && id !== ids.simpleBlock) return;
    const seconds = (clusterMilliseconds + body.readInt16BE(1)) / 1000;
    take({ seconds, channelCount, samples: samplesOf(body.subarray(4)) });
  }

  return (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const idWidth = widthOf(pending[0]);
      const sizeWidth = widthOf(pending[idWidth]);
      const bodyStart = idWidth + sizeWidth;
      if (pending.length < bodyStart) return;

      const id = numberOf(pending.subarray(0, idWidth));
      const leadingBits = pending.readUInt8(idWidth) & (0xff >> sizeWidth);
      const size = parents.has(id) ? 0 : numberOf(pending.subarray(idWidth + 1, bodyStart), leadingBits);
      if (pending.length < bodyStart + size) return;
      takeElement(id, pending.subarray(bodyStart, bodyStart + size));
      pending = pending.subarray(bodyStart + size);
    }
  };
}

/** An id or a size has one byte more than it has leading zero bits. */
const widthOf = (firstByte = 0): number => Math.clz32(firstByte) - 23;

const numberOf = (bytes: Buffer, leading = 0): number => bytes.reduce((total, byte) => total * 256 + byte, leading);
