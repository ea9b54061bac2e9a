import { decode } from "silk-wasm";
import type { Source } from "../ffmpeg.ts";
import { fileSource } from "../file-source.ts";
import { Bytes } from "../pieces/bytes.ts";
import type { Workspace } from "../workspace.ts";
import type { Decoded } from "./sound.ts";
import { TrackWriter } from "./track-writer.ts";
import { sampleRate } from "./wav.ts";

const signature = "#!SILK_V3";
const endMark = 0xffff;
/** The most that the codec puts in a packet. */
const maxPacketBytes = 1250;
const leastPacketSeconds = 0.02;
/** The decoder holds all that it is given, and blocks meanwhile. A little over a minute takes in any WeChat note. */
const batchPackets = 3200;
/** The decoder reads this many packets ahead, and fails on fewer. */
const lookAheadPackets = 2;

/** Decodes the voice notes of WeChat and QQ, which ffmpeg cannot: a signature, then packets that each state a size. */
export async function decodeSilk({ path, range }: Source, workspace: Workspace): Promise<Decoded> {
  const bytes = new Bytes(await fileSource(path));
  const { start, end } = range ?? { start: 0, end: bytes.size };
  using writer = new TrackWriter(workspace, false);
  let packets: Buffer[] = [];
  let isDamaged = false;

  async function flush(count: number): Promise<void> {
    workspace.signal?.throwIfAborted();
    const batch = Buffer.concat([Buffer.from(`\x02${signature}`), ...packets.slice(0, count)]);
    const { data } = await decode(batch, sampleRate).catch(() => ({ data: new Uint8Array() }));
    isDamaged ||= data.length / 2 < Math.floor(count * leastPacketSeconds * sampleRate);
    writer.write({ seconds: writer.seconds, channelCount: 1, bytes: data });
    packets = packets.slice(count);
  }

  let at = start + (await bytes.text(start, 10)).indexOf(signature) + signature.length;
  let size = 0;
  while (at + 2 <= end) {
    size = (await bytes.read(at, 2)).readUInt16LE();
    if (size > maxPacketBytes || at + 2 + size > end) break;
    packets.push(await bytes.read(at, 2 + size));
    at += 2 + size;
    if (packets.length > batchPackets + lookAheadPackets) await flush(batchPackets);
  }
  if (packets.length > lookAheadPackets) await flush(packets.length);

  const isCutShort = size === endMark ? end - at > maxPacketBytes : at < end;
  return { voices: [writer.finish().mixed], codec: "silk", isPlain: false, isCutShort, isDamaged };
}
