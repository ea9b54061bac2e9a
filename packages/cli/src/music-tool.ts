import type { ApiAnswer } from "@mediabus/core/api/envelope";
import type { MusicTask } from "@mediabus/core/events/music-task";
import { Failure } from "@mediabus/core/failure";
import type { MusicGenerateArguments } from "@mediabus/core/music/arguments";
import { parseCall } from "@mediabus/core/music/call";
import { checkInputs } from "@mediabus/runtime/inputs";
import { trackFolder } from "@mediabus/runtime/track-folder";
import { type Invocation, loadConfig, type MessageFlags } from "./invocation.ts";
import type { StackFlags } from "./stack/find.ts";

export type ToolFlags = Pick<MessageFlags, "session" | "tenant" | "channel" | "chatType"> &
  StackFlags & { output?: string };
type Arguments = Partial<Record<keyof MusicGenerateArguments, unknown>>;
type Answer = ApiAnswer<Partial<MusicTask>>;

/** A session's task outlives this process, and so does a tenant's budget: both need a stack. */
export function usesStack({ session, tenant, stage, url }: ToolFlags): boolean {
  return [session, tenant, stage, url].some((flag) => flag !== undefined);
}

/** `music_generate`, for the command line and for agents. `signal` cancels a task here, but only the wait on a stack. */
export async function callMusicTool(
  call: Arguments,
  flags: ToolFlags,
  invocation: Invocation,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  if (usesStack(flags)) return callOnStack(call, flags, signal);
  const [{ generateMusicHere }, config] = await Promise.all([
    import("@mediabus/runtime/here/music"),
    loadConfig(invocation),
  ]);
  const run = { config, env: process.env, directory: flags.output ?? ".", signal, warn: invocation.terminal.warn };
  return (await generateMusicHere({ ...run, arguments: call })) as Answer;
}

/** A call that was meant to make a track has ended without one. */
export function madeNoTrack(action: string, { details }: Answer): boolean {
  return action === "generate" && (details.state === "failed" || details.state === "cancelled");
}

/** Reaches only the session's own task, so that an agent cannot cancel another chat's. */
export async function cancelSessionTask(
  taskId: string | undefined,
  flags: ToolFlags & { session: string },
): Promise<ApiAnswer<object>> {
  const mediabus = await (await import("./stack/find.ts")).connectStack(flags);
  const { details: current } = await mediabus.music.sessionHint(flags.session, { tenant: flags.tenant });
  if (!current.taskId) return { text: "This session has no active task, so nothing was cancelled.", details: current };
  if (taskId && taskId !== current.taskId) {
    throw new Failure("notFound", `That is not this session's active task, which is ${current.taskId}.`);
  }
  return (await mediabus.call({ operation: "cancel_task", arguments: { taskId: current.taskId } })) as Answer;
}

async function callOnStack(call: Arguments, flags: ToolFlags, signal: AbortSignal | undefined): Promise<Answer> {
  const { connectStack } = await import("./stack/find.ts");
  const { saveTracks } = await import("./stack/save-tracks.ts");
  const { action, images, prompt = "", ...hints } = parseCall(call);
  const references = await checkInputs(images);
  const mediabus = await connectStack(flags);
  const context = { tenant: flags.tenant, sessionKey: flags.session, channel: flags.channel, chatType: flags.chatType };
  // With no session this answer is the only word of the tracks, so they are always saved.
  const folder = flags.output ?? (flags.session ? undefined : ".");
  let answer: Answer;
  if (action === "generate") {
    if (folder) await trackFolder(folder);
    const stored = await Promise.all(references.map(mediabus.storeAttachment));
    answer = await mediabus.music.generate({ ...hints, prompt, images: stored }, context, { signal });
  } else {
    answer = (await mediabus.call({ operation: "music_generate", arguments: { action }, context })) as Answer;
  }
  const saved = folder ? await saveTracks(mediabus, answer.details, folder) : [];
  return { ...answer, text: [answer.text, ...saved].join("\n") };
}
