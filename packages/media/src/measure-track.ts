import { Failure } from "@mediabus/core/failure";
import { classify } from "./classify.ts";
import { formatOf } from "./formats.ts";

interface TrackFacts {
  contentType: string;
  extension: string;
  /** Unset for a format whose length only a decoder can tell. */
  durationSeconds?: number;
}

/** What a generated track really is and how long it plays, without ffmpeg. */
export async function measureTrack(bytes: Uint8Array): Promise<TrackFacts> {
  const { contentType, capability } = await classify({
    bytes: bytes.length,
    read: async (start, end) => bytes.subarray(start, end),
  });
  if (capability !== "audio") throw new Failure("unreadable", `The track is ${contentType}, not audio.`);

  const { ADTS, BufferSource, FLAC, Input, MATROSKA, MP3, MP4, OGG, WAVE, WEBM } = await import("mediabunny");
  using input = new Input({
    formats: [MP4, WEBM, MATROSKA, WAVE, OGG, FLAC, MP3, ADTS],
    source: new BufferSource(bytes),
  });
  const seconds = await input.computeDuration().catch(() => 0);
  return {
    contentType,
    extension: formatOf(contentType).extension,
    ...(seconds > 0 && { durationSeconds: Math.round(seconds * 100) / 100 }),
  };
}
