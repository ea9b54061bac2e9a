import type { ByteSource } from "@mediabus/core/files";
import {
  ADTS,
  BufferSource,
  CustomSource,
  type EncodedPacket,
  EncodedPacketSink,
  FLAC,
  Input,
  Logging,
  LogLevel,
  MATROSKA,
  MP3,
  MP4,
  OGG,
  QTFF,
  WAVE,
  WEBM,
} from "mediabunny";

// It would warn on the console of every codec that it cannot decode, and we ask it to decode none.
Logging.level = LogLevel.Silent;

const readAheadBytes = 64 * 1024;
const maxReads = 16;
/** The index of six hours of AAC is about 4 MB. A larger one belongs to a video. */
const maxReadBytes = 8 * 1024 * 1024;

/**
 * Whether an MP4 or Matroska file lists sound and no video; cover art is not a track. A list that is lost, as in a
 * truncated MP4, or out of easy reach gives false, and leaves the verdict to the video's decoder.
 */
export async function hasOnlySound(source: ByteSource, head: Uint8Array): Promise<boolean> {
  const outage = Promise.withResolvers<never>();
  const blocks = [{ start: 0, bytes: head }];

  async function read(start: number, end: number): Promise<Uint8Array> {
    let block = blocks.find((held) => held.start <= start && end <= held.start + held.bytes.length);
    if (!block) {
      if (blocks.length > maxReads || end - start > maxReadBytes)
        throw new Error("The list of tracks is out of reach.");
      const reading = source.read(start, Math.min(end + readAheadBytes, source.bytes));
      // A store that fails says nothing about the file, so its error must not pass for a parser's.
      reading.catch(outage.reject);
      block = { start, bytes: await reading };
      blocks.push(block);
    }
    return block.bytes.subarray(start - block.start, end - block.start);
  }

  using input = new Input({
    formats: [MP4, QTFF, WEBM, MATROSKA],
    source: new CustomSource({ getSize: () => source.bytes, read }),
  });
  const tracks = await Promise.race([outage.promise, input.getTracks().catch(() => [])]);
  return tracks.some((track) => track.isAudioTrack()) && !tracks.some((track) => track.isVideoTrack());
}

/** Less than this is not a track, whatever its header says. */
const leastSeconds = 0.1;
const checkedPackets = 64;

/** Zero where the packets cannot be read. An index alone proves nothing, so the first of them are fetched. */
export async function secondsOfSound(bytes: Uint8Array): Promise<number> {
  using input = new Input({
    formats: [MP4, QTFF, WEBM, MATROSKA, WAVE, OGG, FLAC, MP3, ADTS],
    source: new BufferSource(bytes),
  });
  try {
    const track = await input.getPrimaryAudioTrack();
    if (!track) return 0;
    const sink = new EncodedPacketSink(track);
    const packets: EncodedPacket[] = [];
    let packet = await sink.getFirstPacket();
    for (; packet?.data.length && packets.length < checkedPackets; packet = await sink.getNextPacket(packet)) {
      packets.push(packet);
    }
    // The last may be cut off, so it does not count.
    if (packets.slice(0, -1).reduce((seconds, { duration }) => seconds + duration, 0) < leastSeconds) return 0;
    if ((await track.getCodec()) === "aac" && packets.filter(endsLikeAac).length < packets.length * 0.75) return 0;
    return await input.computeDuration();
  } catch {
    return 0;
  }
}

/** MP4 frames its packets from the index alone, so junk passes for them. Real AAC ends in three set bits and padding. */
function endsLikeAac({ data }: EncodedPacket): boolean {
  const last = data.findLastIndex(Boolean);
  const bits = ((data[last - 1] ?? 0) << 8) | (data[last] ?? 0);
  return /1110*$/.test(bits.toString(2));
}
