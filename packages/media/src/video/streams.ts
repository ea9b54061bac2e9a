import type { Source } from "../ffmpeg.ts";
import { formatOf } from "../formats.ts";
import { type Stream, soundTracksOf } from "../probe.ts";

/** ffmpeg's own decoders for these leave out the transparency, which WebM stores beside each frame. */
const alphaDecoders: Readonly<Record<string, string>> = { vp8: "libvpx", vp9: "libvpx-vp9" };

export interface PictureStream extends Stream {
  /** The input options that choose its decoder. */
  decoder: string[];
  /** ffmpeg's name for its transparency, where that is a stream of its own. */
  alpha?: string;
}

export interface Streams {
  source: Source;
  /** Unset where the container turns out to hold only sound. */
  picture?: PictureStream;
  /** The tracks that can be decoded. */
  sounds: Stream[];
}

/** Sorts a file's streams into what we read. */
export function chooseStreams(source: Source, streams: readonly Stream[]): Streams {
  const sounds = soundTracksOf(streams).filter(
    ({ codec_name, sample_rate }) => codec_name !== "unknown" && sample_rate > 0,
  );
  const pictures = streams.filter(({ codec_type, disposition }) => codec_type === "video" && !disposition.attached_pic);
  // An animated AVIF starts with a still, for viewers that show no more.
  const moving = source.contentType === "image/avif" ? pictures.filter(({ nb_frames }) => nb_frames > 1) : [];
  const picture = moving[0] ?? pictures.find(({ disposition }) => disposition.default) ?? pictures[0];
  if (!picture) return { source, sounds };

  const plane = moving[1]?.pix_fmt.startsWith("gray") ? moving[1] : undefined;
  if (plane)
    return { source, sounds, picture: { ...picture, pix_fmt: "rgba", decoder: [], alpha: `0:${plane.index}` } };
  const decoder = (picture.tags.alpha_mode ?? picture.tags.ALPHA_MODE) === "1" && alphaDecoders[picture.codec_name];
  if (!decoder) return { source, sounds, picture: { ...picture, decoder: [] } };
  return { source, sounds, picture: { ...picture, pix_fmt: "yuva420p", decoder: [`-c:${picture.index}`, decoder] } };
}

/** Whether a stream has moving pictures of its own, as cover art, thumbnails and a phone's depth map have not. */
export function isOtherFilm(stream: Stream, read: Stream): boolean {
  const { index, codec_type, codec_name, nb_frames, pix_fmt, disposition } = stream;
  if (codec_type !== "video" || index === read.index || disposition.attached_pic) return false;
  // Matroska does not count its frames.
  const isStill = nb_frames ? nb_frames === 1 : codec_name !== read.codec_name && ["mjpeg", "png"].includes(codec_name);
  return !isStill && !pix_fmt.startsWith("gray");
}

/** A stream that is made to be entered anywhere. It has no index, and its format may change on the way. */
export const isBroadcast = ({ contentType }: Source): boolean => ["video/mp2t", "video/mpeg"].includes(contentType);

export const mapsOf = (streams: readonly (Stream | undefined)[]): string[] =>
  streams.flatMap((stream) => (stream ? ["-map", `0:${stream.index}`] : []));

/**
 * An output that takes nothing. In these formats ffmpeg counts time from the first of the streams in use, so to take
 * only the sound or only the picture would shift it.
 */
export function keepClock({ source, picture, sounds }: Streams): string[] {
  if (!["mpegts", "mpeg", "ogg"].includes(formatOf(source.contentType).demuxer)) return [];
  return [...mapsOf([picture, ...sounds]), "-c", "copy", "-t", "0", "-f", "null", "-"];
}
