import { type Invocation, loadConfig } from "../invocation.ts";
import { installTools } from "../needed-tools.ts";
import { reportTools, toolsView } from "../tool-report.ts";

export async function setup(invocation: Invocation): Promise<void> {
  const { terminal } = invocation;
  const config = await loadConfig(invocation);
  await installTools(["ffmpeg", "whisper", "emulator"], config, terminal);
  const report = reportTools(config.media.audio.localModel);
  terminal.print(report, [...toolsView(report), "", "Everything is installed. Try: mediabus demo"]);
}
