import { stat } from "node:fs/promises";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import { decodeAudio, mixVoices } from "../audio/decode.ts";
import { convert } from "../ffmpeg.ts";
import { namedByContent } from "../formats.ts";
import { fitWithin, flatten, hasAlpha } from "../image/filters.ts";
import { mayHoldLocation } from "../location.ts";
import type { Accepted, PreparedFile, Workspace } from "../workspace.ts";
import type { Film } from "./decode-frames.ts";
import type { Video } from "./inspect.ts";
import { extractSound } from "./sound.ts";
import { keepClock, mapsOf } from "./streams.ts";

const mp4Codecs = new Set(["h264", "hevc", "av1", "vp9", "mpeg4"]);
const soundBitsPerSecond = 48_000;
const leastBitsPerSecond = 20_000;
const mostBitsPerSecond = 2_000_000;
const aac = ["-c:a", "aac", "-ac", "1", "-b:a", `${soundBitsPerSecond}`];
/** Models look at about one frame a second, at a modest size. */
const framesPerSecond = 5;
const frameEdge = 1280;
/** A model that takes the first frame of each second, or every so many frames, misses one that is held for longer. */
const missedHoldSeconds = 1;
/** Repeating held frames adds about this many at most, however long they stay. */
const maxRepeatedFrames = 1500;

/**
 * The video in a form that a vendor takes: as it is, else repackaged as MP4, else encoded anew. Only what any decoder
 * would show whole and on time is kept as it is, and nothing that says where it was filmed.
 */
export async function prepareVideo(video: Video, accepted: Accepted, workspace: Workspace): Promise<PreparedFile> {
  const { source, picture, sounds, hasPlainSound, durationSeconds, startSeconds } = video;
  if (!picture) throw new Failure("unsupported", "The video has sound but no picture.");
  const film = { ...video, picture };
  const { size } = await stat(source.path);
  const mayCopy = size <= accepted.maxBytes && !hasAlpha(picture.pix_fmt) && !isUneven(video);
  if (mayCopy && accepted.types.includes(source.contentType) && (await isFitAsItIs(video))) {
    return namedByContent({ path: source.path, contentType: source.contentType, bytes: size });
  }

  const tooLarge = new Failure(
    "tooLarge",
    `The video does not fit the vendor's ${accepted.maxBytes} bytes. Send a shorter one.`,
  );
  if (!hasPlainSound && (durationSeconds * soundBitsPerSecond) / 8 > accepted.maxBytes) throw tooLarge;
  const second = hasPlainSound ? undefined : await evenSound(video, workspace);
  const streams = [...keepClock(video), ...mapsOf([picture]), ...(second ? ["-map", "1:a"] : mapsOf(sounds))];
  const toMp4 = (encodings: string[]): Promise<LocalFile> => {
    const inputOptions = [...picture.decoder, "-itsoffset", startSeconds.toFixed(3)];
    const args = [...streams, ...encodings, "-movflags", "faststart"];
    return convert({ source, second, inputOptions, args }, "video/mp4", workspace);
  };

  if (mayCopy && mp4Codecs.has(picture.codec_name)) {
    const keepsSound = !second && sounds[0]?.codec_name === "aac";
    const copy = await orFailure(toMp4(["-c:v", "copy", ...(keepsSound ? ["-c:a", "copy"] : aac)]));
    if (!(copy instanceof Failure) && copy.bytes <= accepted.maxBytes) return namedByContent(copy);
  }

  const rate = pictureRate(video, accepted.maxBytes);
  if (rate < leastBitsPerSecond) throw tooLarge;
  const h264 = ["-c:v", "libx264", "-preset", "veryfast", "-maxrate", `${rate}`, "-bufsize", `${rate}`];
  const encoded = await toMp4(["-vf", filtersOf(film), ...h264, ...aac]);
  if (encoded.bytes > accepted.maxBytes) throw tooLarge;
  return namedByContent(encoded);
}

function isUneven({ holds, startSeconds }: Video): boolean {
  return startSeconds > missedHoldSeconds / 2 || holds.some(({ heldSeconds }) => heldSeconds > missedHoldSeconds);
}

async function isFitAsItIs({ source, hasPlainSound, hasOtherStreams, losses }: Video): Promise<boolean> {
  return hasPlainSound && !hasOtherStreams && losses.length === 0 && !(await mayHoldLocation(source.path));
}

/** One track with every voice in it, and silence for offsets and gaps. */
async function evenSound(video: Video, workspace: Workspace): Promise<LocalFile | undefined> {
  const tracks = await extractSound(video, workspace);
  return tracks && (await mixVoices(await decodeAudio(tracks, workspace), workspace)).wav;
}

function filtersOf({ picture, frameCount, durationSeconds, holds }: Film): string {
  const rate = Math.min(framesPerSecond, (frameCount + maxRepeatedFrames) / durationSeconds);
  const even = `fps=${rate.toFixed(4)}:start_time=0:eof_action=pass`;
  // The last frame stays to the end, and must first last long enough to be taken at all.
  const [stay, toTheEnd] = [`stop_duration=${Math.ceil(2 / rate)}`, "stop=-1"].map(
    (it) => `tpad=stop_mode=clone:${it}`,
  );
  const steady = holds.length > 0 ? `${stay},${even},${toTheEnd},trim=end=${durationSeconds.toFixed(3)}` : even;
  const drawn = `${fitWithin(frameEdge)},${flatten(picture.pix_fmt)},pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p`;
  // Drawing comes where there are fewer frames to draw.
  return frameCount < rate * durationSeconds ? `${drawn},${steady}` : `${steady},${drawn}`;
}

/** Leaves room for the sound, the container, and the extra second that the encoder's buffer holds. */
function pictureRate({ durationSeconds, sounds }: Video, maxBytes: number): number {
  const available = (maxBytes * 8 * 0.9) / (durationSeconds + 1) - (sounds.length > 0 ? soundBitsPerSecond : 0);
  return Math.floor(Math.min(available, mostBitsPerSecond));
}
