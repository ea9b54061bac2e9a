import { stat } from "node:fs/promises";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import { decodeAudio, mixVoices, type Recording } from "../audio/decode.ts";
import { type Command, convert } from "../ffmpeg.ts";
import { namedByContent } from "../formats.ts";
import { hasAlpha } from "../image/filters.ts";
import { mayHoldLocation } from "../location.ts";
import type { Accepted, PreparedFile, Workspace } from "../workspace.ts";
import { asH264, joinFilms } from "./encode.ts";
import type { Film, Video } from "./inspect.ts";
import { extractSound } from "./sound.ts";
import { keepClock, mapsOf } from "./streams.ts";

const mp4Codecs = new Set(["h264", "hevc", "av1", "vp9", "mpeg4"]);
const soundBitsPerSecond = 48_000;
const leastBitsPerSecond = 20_000;
const mostBitsPerSecond = 2_000_000;
const aac = ["-c:a", "aac", "-ac", "1", "-b:a", `${soundBitsPerSecond}`];
/** A model that takes the first frame of each second, or every so many frames, misses one that is held for longer. */
const missedHoldSeconds = 1;

/**
 * The video in a form that a vendor takes: as it is, else repackaged as MP4, else encoded anew. Only what any decoder
 * would show whole and on time is kept as it is, and nothing that says where it was filmed.
 */
export async function prepareVideo(video: Video, accepted: Accepted, workspace: Workspace): Promise<PreparedFile> {
  const [film] = video.films;
  if (!film) throw new Failure("unsupported", "The video has sound but no picture.");
  const { source, picture, sounds, startSeconds } = film;
  const isJoined = video.clips.length > 1;
  const hasPlainSound = film.hasPlainSound && !isJoined;
  const { size } = await stat(source.path);
  const mayCopy = !isJoined && size <= accepted.maxBytes && !hasAlpha(picture.pix_fmt) && !isUneven(film);
  if (
    mayCopy &&
    accepted.types.includes(source.contentType) &&
    video.losses.length === 0 &&
    (await isFitAsItIs(film))
  ) {
    return namedByContent({ path: source.path, contentType: source.contentType, bytes: size });
  }

  const tooLarge = new Failure(
    "tooLarge",
    `The video does not fit the vendor's ${accepted.maxBytes} bytes. Send a shorter one.`,
  );
  if (!hasPlainSound && (video.durationSeconds * soundBitsPerSecond) / 8 > accepted.maxBytes) throw tooLarge;
  const even = hasPlainSound ? undefined : await evenSound(video, workspace);
  const second = even?.wav;
  const losses = even?.losses.filter(({ code }) => code === "unreadSound");
  const toMp4 = (from: Omit<Command, "second">): Promise<LocalFile> => {
    const args = [
      ...from.args,
      ...(second ? ["-map", "1:a"] : mapsOf(hasPlainSound ? sounds : [])),
      "-movflags",
      "faststart",
    ];
    return convert({ ...from, second, args }, "video/mp4", workspace);
  };
  const filmAs = (encodings: string[]): Promise<LocalFile> => {
    const inputOptions = [...picture.decoder, "-itsoffset", startSeconds.toFixed(3)];
    return toMp4({ source, inputOptions, args: [...keepClock(film), ...mapsOf([picture]), ...encodings] });
  };

  if (mayCopy && mp4Codecs.has(picture.codec_name)) {
    const keepsSound = !second && sounds[0]?.codec_name === "aac";
    const copy = await orFailure(filmAs(["-c:v", "copy", ...(keepsSound ? ["-c:a", "copy"] : aac)]));
    if (!(copy instanceof Failure) && copy.bytes <= accepted.maxBytes) return { ...namedByContent(copy), losses };
  }

  const rate = pictureRate(video, accepted.maxBytes);
  if (rate < leastBitsPerSecond) throw tooLarge;
  const encoded = isJoined
    ? await toMp4({ source: await joinFilms(video, rate, workspace), args: ["-map", "0:v", "-c:v", "copy", ...aac] })
    : await filmAs([...asH264(film, video, rate), ...aac]);
  if (encoded.bytes > accepted.maxBytes) throw tooLarge;
  return { ...namedByContent(encoded), losses };
}

function isUneven({ holds, startSeconds }: Film): boolean {
  return startSeconds > missedHoldSeconds / 2 || holds.some(({ heldSeconds }) => heldSeconds > missedHoldSeconds);
}

async function isFitAsItIs({ source, hasPlainSound, hasOtherStreams }: Film): Promise<boolean> {
  return hasPlainSound && !hasOtherStreams && !(await mayHoldLocation(source.path));
}

/** One track with every voice in it, and silence for offsets and gaps. */
async function evenSound(video: Video, workspace: Workspace): Promise<Recording | undefined> {
  const tracks = await extractSound(video, workspace);
  return tracks && mixVoices(await decodeAudio(tracks, workspace), workspace);
}

/** Leaves room for the sound, the container, and the extra second that the encoder's buffer holds. */
function pictureRate({ durationSeconds, hasSound }: Video, maxBytes: number): number {
  const available = (maxBytes * 8 * 0.9) / (durationSeconds + 1) - (hasSound ? soundBitsPerSecond : 0);
  return Math.floor(Math.min(available, mostBitsPerSecond));
}
