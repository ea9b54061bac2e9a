import { trapInterrupts } from "../interrupt.ts";
import type { Invocation } from "../invocation.ts";
import { callMusicTool, madeNoTrack, type ToolFlags, usesStack } from "../music-tool.ts";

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
  const { session, tenant, channel, chatType, stage, url, output, image: images, ...parameters } = flags;
  if (action === "generate" && !session) terminal.note("Making the track, which can take a few minutes");
  // A ComfyUI job would outlive this process, so Ctrl-C cancels it first.
  const interrupted = usesStack(flags) ? undefined : trapInterrupts();
  const answer = await callMusicTool({ action, ...parameters, images }, flags, invocation, interrupted);
  terminal.print(answer, [answer.text]);
  if (madeNoTrack(action, answer)) process.exitCode = 1;
}
