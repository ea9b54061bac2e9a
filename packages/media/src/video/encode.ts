import type { LocalFile } from "@mediabus/core/files";
import { concatenate, convert } from "../ffmpeg.ts";
import { fitOn, flatten } from "../image/filters.ts";
import type { Workspace } from "../workspace.ts";
import type { Film, Video } from "./inspect.ts";
import { keepClock, mapsOf } from "./streams.ts";

/** Models look at about one frame a second, at a modest size. */
const framesPerSecond = 5;
const frameEdge = 1280;
/** Repeating held frames adds about this many at most, however long they stay. */
const maxRepeatedFrames = 1500;

/** ffmpeg's arguments for a film as H.264 at a steady rate. It is shown from 0 to `seconds`. */
export function asH264(film: Film, video: Video, bitsPerSecond: number, seconds = video.durationSeconds): string[] {
  const rate = Math.min(framesPerSecond, (video.frameCount + maxRepeatedFrames) / video.durationSeconds);
  const even = `fps=${rate.toFixed(4)}:start_time=0:eof_action=pass`;
  // The last frame stays to the end, and must first last long enough to be taken at all.
  const [stay, toTheEnd] = [`stop_duration=${Math.ceil(2 / rate)}`, "stop=-1"].map(
    (it) => `tpad=stop_mode=clone:${it}`,
  );
  const mayEndEarly = film.holds.length > 0 || video.clips.length > 1;
  const steady = mayEndEarly ? `${stay},${even},${toTheEnd},trim=end=${seconds.toFixed(3)}` : even;
  const drawn = `${fitOn(film.canvas, frameEdge)},${flatten(film.picture.pix_fmt)},pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p`;
  // Drawing comes where there are fewer frames to draw.
  const filters = film.frameCount < rate * seconds ? `${drawn},${steady}` : `${steady},${drawn}`;
  const bounded = ["-maxrate", `${bitsPerSecond}`, "-bufsize", `${bitsPerSecond}`];
  return ["-vf", filters, "-c:v", "libx264", "-preset", "veryfast", ...bounded];
}

/** The pictures of joined videos as one stream. Transport streams of one format can simply be put end to end. */
export async function joinFilms(video: Video, bitsPerSecond: number, workspace: Workspace): Promise<LocalFile> {
  const parts: LocalFile[] = [];
  for (const [index, film] of video.films.entries()) {
    const from = index === 0 ? 0 : film.startSeconds;
    const to = video.films[index + 1]?.startSeconds ?? video.durationSeconds;
    const inputOptions = [...film.picture.decoder, "-itsoffset", (film.startSeconds - from).toFixed(3)];
    const args = [
      ...keepClock(film),
      ...mapsOf([film.picture]),
      ...asH264(film, video, bitsPerSecond, to - from),
      // Frames that are stored out of order would overlap at each join.
      ...["-bf", "0", "-output_ts_offset", from.toFixed(3), "-mpegts_flags", "initial_discontinuity"],
    ];
    parts.push(await convert({ source: film.source, inputOptions, args }, "video/mp2t", workspace));
  }
  return concatenate(parts);
}
