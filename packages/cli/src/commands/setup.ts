import { engineIds } from "@mediabus/runtime/tools";
import { type Invocation, loadConfig } from "../invocation.ts";
import { installTools, toolsForKinds } from "../needed-tools.ts";
import { reportTools, toolsView } from "../tool-report.ts";

export async function setup(invocation: Invocation): Promise<void> {
  const { terminal } = invocation;
  const config = await loadConfig(invocation);
  const { speakers, localSpeakers } = config.media.audio;
  const needs = ["ffmpeg", ...engineIds, ...toolsForKinds(config), ...(speakers && localSpeakers ? ["speakers"] : [])];
  await installTools([...new Set([...needs, "emulator"])], config, terminal, { isComplete: true });
  const report = await reportTools(config);
  const missing = Object.values(report.tools).flatMap(({ name, installed }) => (installed ? [] : (name ?? [])));
  const summary =
    missing.length > 0
      ? `${missing.join(" and ")} could not be had, so the next best stands in.`
      : "Everything is installed.";
  terminal.print(report, [...toolsView(report), "", `${summary} Try: mediabus demo`]);
}
