import { join } from "node:path";
import { cachePath } from "./cache.js";
import { createCondaEnvironment } from "./conda.js";
import { installOnce } from "./install-once.js";
import type { Progress } from "./progress.js";

export const ffmpegVersion = "9.0.2";
const ffmpegName = `ffmpeg-${ffmpegVersion}`;

export function ffmpegPaths(): { ffmpegPath: string; ffprobePath: string } {
  const bin = join(cachePath(ffmpegName), "bin");
  return { ffmpegPath: join(bin, "ffmpeg"), ffprobePath: join(bin, "ffprobe") };
}

export function ensureFfmpeg(progress: Progress): Promise<string> {
  return installOnce(
    {
      name: ffmpegName,
      title: `ffmpeg ${ffmpegVersion}`,
      // Only the GPL build has an H.264 encoder that shrinks video well.
      install: ({ directory, scratch }) =>
        createCondaEnvironment({ prefix: directory, scratch, packages: [`ffmpeg=${ffmpegVersion}=gpl*`], progress }),
    },
    progress,
  );
}
