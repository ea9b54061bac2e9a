import type { Invocation } from "../invocation.ts";
import { callMusicTool, type ToolFlags } from "../music-tool.ts";

interface Flags extends ToolFlags {
  image?: string[];
}

export async function music(
  action: "generate" | "status" | "list",
  flags: Flags,
  invocation: Invocation,
): Promise<void> {
  const { terminal } = invocation;
  // The flags that are left are named as the tool's parameters are.
  const { session, channel, chatType, stage, output, image: images, ...parameters } = flags;
  if (action === "generate" && !session) terminal.note("Making the track, which can take a few minutes");
  const answer = await callMusicTool({ action, ...parameters, images }, flags, invocation);
  terminal.print(answer, [answer.text]);
  if (action === "generate" && ["failed", "cancelled"].includes(answer.details.state ?? "")) process.exitCode = 1;
}
