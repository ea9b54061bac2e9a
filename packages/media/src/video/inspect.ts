import { ffmpeg, type Source, unreadable } from "../ffmpeg.ts";
import { maxFramePixels, maxSeconds, tooLong, tooManyPixels } from "../limits.ts";
import { probe, type Stream } from "../probe.ts";
import type { Workspace } from "../workspace.ts";

export interface Video {
  source: Source;
  /** Unset where the container turns out to hold only sound. */
  picture?: Stream;
  sound?: Stream;
  durationSeconds: number;
  /** How long the frames really go on. The sound may outlast them. */
  pictureSeconds: number;
  frameCount: number;
  warnings: string[];
}

/** Measures a video or an animation without decoding it. Throws `unreadable` or `tooLarge`. */
export async function inspectVideo(source: Source, workspace: Workspace): Promise<Video> {
  const { format, streams, complaints } = await probe(source, maxFramePixels, workspace);
  const picture = streams.find(({ codec_type, disposition }) => codec_type === "video" && !disposition.attached_pic);
  const sound = streams.find(({ codec_type }) => codec_type === "audio");
  const main = picture ?? sound;
  if (!main || picture?.width === 0) throw unreadable(complaints, maxFramePixels);
  if (main.width * main.height > maxFramePixels) throw tooManyPixels(main.width, main.height, maxFramePixels);

  const { seconds, frameCount, log } = await scan(source, main, workspace);
  if (seconds > maxSeconds) throw tooLong();
  if (picture && frameCount === 0) throw unreadable(log);

  const statedSeconds = format.duration ?? 0;
  const isCutShort = statedSeconds > seconds + 1 && /partial file|ended prematurely/.test(log);
  return {
    source,
    picture,
    sound,
    durationSeconds: isCutShort ? seconds : Math.max(seconds, statedSeconds),
    pictureSeconds: seconds,
    frameCount,
    warnings: isCutShort ? [`The video is cut short: only ${seconds.toFixed(1)} s of it could be read.`] : [],
  };
}

/** Walks the packets, since a browser's recording states no length and a truncated file states too much. */
async function scan(
  source: Source,
  { index }: Stream,
  workspace: Workspace,
): Promise<{ seconds: number; frameCount: number; log: string }> {
  const args = [
    "-map",
    `0:${index}`,
    "-c",
    "copy",
    "-t",
    `${maxSeconds + 60}`,
    "-progress",
    "pipe:1",
    "-f",
    "null",
    "-",
  ];
  const { stdout, stderr } = await ffmpeg({ source, args }, workspace);
  const last = (name: string): number => Number(stdout.toString().split(`${name}=`).at(-1)?.match(/^\d+/)?.[0] ?? 0);
  return { seconds: last("out_time_us") / 1e6, frameCount: last("frame"), log: stderr };
}
