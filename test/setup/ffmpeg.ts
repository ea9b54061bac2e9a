import { toolVariables } from "@mediabus/core/tools";
import { ensureFfmpeg, ffmpegPaths } from "@mediabus/local/toolchain/ffmpeg";
import { printProgress } from "@mediabus/local/toolchain/progress";

export default async function setUpFfmpeg() {
  await ensureFfmpeg(printProgress);
  const { ffmpegPath, ffprobePath } = ffmpegPaths();
  process.env[toolVariables.ffmpegPath] = ffmpegPath;
  process.env[toolVariables.ffprobePath] = ffprobePath;
}
