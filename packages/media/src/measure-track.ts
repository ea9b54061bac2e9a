// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these patterns are of bytes, not of text.
import { Failure } from "@mediabus/core/failure";
import type { ByteSource } from "@mediabus/core/files";
import { frameBytesByType, id3Bytes, typeByFrames } from "./audio/frames.ts";
import { classify } from "./classify.ts";
import { formatOf } from "./formats.ts";
import { Bytes } from "./pieces/bytes.ts";
import { wavExtent } from "./pieces/wav.ts";

interface TrackFacts {
  contentType: string;
  extension: string;
  /** Unset for a format whose length only a decoder can tell. */
  durationSeconds?: number;
}

/** For the formats that we cannot measure: the mark before their sound, and some bytes behind it. */
const soundMarks: Readonly<Record<string, RegExp>> = {
  "audio/aiff": /COMM.*SSND.{800}|SSND.{800}.*COMM/s,
  "audio/x-caf": /desc.*data.{200}/s,
  "audio/x-ms-wma": /\x36\x26\xb2\x75\x8e\x66\xcf\x11.{400}/s,
  "audio/amr": /^#!AMR(-WB)?\n[\x04\x0c\x14\x1c\x24\x2c\x34\x3c\x44].{64}/s,
  "audio/ac3": /^\x0b\x77.{126,3838}\x0b\x77.{126,3838}\x0b\x77/s,
  "audio/wavpack": /^wvpk.{4}[\x02-\x10]\x04.{200}/s,
  "audio/ape": /^MAC .[\x0e\x0f].{200}/s,
};
const markedBytes = 64 * 1024;

/** What a generated track really is and how long it plays, without ffmpeg. Throws `unreadable` if it would not play. */
export async function measureTrack(bytes: Uint8Array): Promise<TrackFacts> {
  const source: ByteSource = { bytes: bytes.length, read: async (start, end) => bytes.subarray(start, end) };
  const { contentType, kind } = await classify(source);
  if (kind !== "audio") throw new Failure("unreadable", `The track is ${contentType}, not audio.`);

  const facts = { contentType, extension: formatOf(contentType).extension };
  const file = new Bytes(source);
  if (soundMarks[contentType]?.test(await file.text(0, markedBytes))) return facts;
  // A streamed WAV plays to its end, whatever length its header gives.
  if (contentType === "audio/wav" && (await wavExtent(file, 0)).overruns && bytes.length > markedBytes) return facts;

  const { secondsOfSound } = await import("./tracks.ts");
  const seconds = (await startsWithFrames(file, contentType)) ? await secondsOfSound(bytes) : 0;
  if (!(seconds > 0))
    throw new Failure("unreadable", `The track is ${contentType}, but holds no sound that can be played.`);
  return { ...facts, durationSeconds: Math.round(seconds * 100) / 100 };
}

/** Junk holds a lone frame's header by chance, which is enough for a parser. */
async function startsWithFrames(file: Bytes, contentType: string): Promise<boolean> {
  if (!frameBytesByType[contentType]) return true;
  return typeByFrames(await file.read(id3Bytes(await file.read(0, 10)), markedBytes)) !== undefined;
}
