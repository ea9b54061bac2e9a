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
  const { contentType, kind } = await classify({
    bytes: bytes.length,
    read: async (start, end) => bytes.subarray(start, end),
  });
  if (kind !== "audio") throw new Failure("unreadable", `The track is ${contentType}, not audio.`);

  const { secondsOfSound } = await import("./tracks.ts");
  const seconds = await secondsOfSound(bytes);
  return {
    contentType,
    extension: formatOf(contentType).extension,
    ...(seconds > 0 && { durationSeconds: Math.round(seconds * 100) / 100 }),
  };
}
