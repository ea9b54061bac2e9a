import { join } from "node:path";
import { cachePath } from "./cache.js";
import { createCondaEnvironment } from "./conda.js";
import { installOnce } from "./install-once.js";
import type { Progress } from "./progress.js";
import type { Toolset } from "./toolset.ts";

const ffmpegVersion = "9.0.2";
const ffmpegName = `ffmpeg-${ffmpegVersion}`;

export function ffmpegToolset(): Toolset {
  const bin = join(cachePath(ffmpegName), "bin");
  return {
    tools: {
      ffmpegPath: { path: join(bin, "ffmpeg"), name: "ffmpeg", version: ffmpegVersion },
      ffprobePath: { path: join(bin, "ffprobe") },
    },
    install: ensureFfmpeg,
  };
}

function ensureFfmpeg(progress: Progress): Promise<string> {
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
