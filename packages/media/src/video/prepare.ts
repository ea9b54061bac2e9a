import { stat } from "node:fs/promises";
import { Failure, orFailure } from "@mediabus/core/failure";
import { convert } from "../ffmpeg.ts";
import { namedByContent } from "../formats.ts";
import { fitWithin } from "../image/filters.ts";
import type { Accepted, PreparedFile, Workspace } from "../workspace.ts";
import type { Video } from "./inspect.ts";

const mp4Codecs = new Set(["h264", "hevc", "av1", "vp9", "mpeg4"]);
const soundBitsPerSecond = 48_000;
const leastBitsPerSecond = 20_000;
const mostBitsPerSecond = 2_000_000;
/** Models look at about one frame a second, at a modest size. */
const slimmed = `fps=5:eof_action=pass,${fitWithin(1280)},pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p`;

/** The video in a form that a vendor takes: as it is, else repackaged as MP4, else encoded anew to fit. */
export async function prepareVideo(video: Video, accepted: Accepted, workspace: Workspace): Promise<PreparedFile> {
  const { source, picture, sound, warnings } = video;
  if (!picture) throw new Failure("unsupported", "The video has sound but no picture.");
  const { size } = await stat(source.path);
  const fits = size <= accepted.maxBytes;
  if (fits && accepted.types.includes(source.contentType) && warnings.length === 0) {
    return namedByContent({ path: source.path, contentType: source.contentType, bytes: size });
  }

  const streams = ["-map", `0:${picture.index}`, "-map", "0:a:0?", "-movflags", "faststart"];
  const aac = ["-c:a", "aac", "-ac", "1", "-b:a", `${soundBitsPerSecond}`];
  if (fits && mp4Codecs.has(picture.codec_name)) {
    const args = [...streams, "-c:v", "copy", ...(sound?.codec_name === "aac" ? ["-c:a", "copy"] : aac)];
    const copy = await orFailure(convert({ source, args }, "video/mp4", workspace));
    if (!(copy instanceof Failure) && copy.bytes <= accepted.maxBytes) return namedByContent(copy);
  }

  const rate = pictureRate(video, accepted.maxBytes);
  if (rate >= leastBitsPerSecond) {
    const h264 = [
      "-vf",
      slimmed,
      "-c:v",
      "libx264",
      "-preset",
      "veryfast",
      "-maxrate",
      `${rate}`,
      "-bufsize",
      `${rate}`,
    ];
    const encoded = await convert({ source, args: [...streams, ...h264, ...aac] }, "video/mp4", workspace);
    if (encoded.bytes <= accepted.maxBytes) return namedByContent(encoded);
  }
  throw new Failure("tooLarge", `The video does not fit the vendor's ${accepted.maxBytes} bytes. Send a shorter one.`);
}

/** Leaves room for the sound, the container, and the extra second that the encoder's buffer holds. */
function pictureRate({ durationSeconds, sound }: Video, maxBytes: number): number {
  const available = (maxBytes * 8 * 0.9) / (durationSeconds + 1) - (sound ? soundBitsPerSecond : 0);
  return Math.floor(Math.min(available, mostBitsPerSecond));
}
