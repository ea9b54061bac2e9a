import { engineIds } from "@mediabus/runtime/tools";
import { type Invocation, loadConfig } from "../invocation.ts";
import { installTools } from "../needed-tools.ts";
import { reportTools, toolsView } from "../tool-report.ts";

export async function setup(invocation: Invocation): Promise<void> {
  const { terminal } = invocation;
  const config = await loadConfig(invocation);
  await installTools(["ffmpeg", ...engineIds, "emulator"], config, terminal, { isComplete: true });
  const report = await reportTools(config);
  terminal.print(report, [...toolsView(report), "", "Everything is installed. Try: mediabus demo"]);
}
