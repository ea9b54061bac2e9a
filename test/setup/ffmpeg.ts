import { toolVariable } from "@mediabus/core/tools";
import { ffmpegToolset } from "@mediabus/toolchain/ffmpeg";
import { printProgress } from "@mediabus/toolchain/progress";

export default async function setUpFfmpeg() {
  const { tools, install } = ffmpegToolset();
  await install(printProgress);
  for (const [name, { path }] of Object.entries(tools)) process.env[toolVariable(name)] = path;
}
