import { existsSync } from "node:fs";
import { Failure } from "@mediabus/core/failure";
import type { SpeakersQuestion } from "@mediabus/core/job/reader";
import type { ToldSpeakers } from "@mediabus/core/result/told-speakers";
import { type EngineContext, mediaFileOf } from "@mediabus/media/media-file";
import { cacheDirectory } from "@mediabus/toolchain/cache";
import { ifAvailable } from "@mediabus/toolchain/if-available";
import { printProgress } from "@mediabus/toolchain/progress";
import { type PacedWorkspace, uncounted, untilAborted } from "../pacing.ts";
import { type Heard, tellSpeakers } from "./tell.ts";

export async function readSpeakers(
  question: SpeakersQuestion,
  { source, workspace, pace }: EngineContext,
): Promise<ToldSpeakers> {
  const paced = { ...workspace, pace };
  if (!isInstalled(paced)) await install(paced);
  if (!isInstalled(paced)) {
    throw new Failure(
      "noModel",
      "CAM++ could not be had. Put a copy in MEDIABUS_MODELS_DIR, or let this machine reach modelscope.cn.",
    );
  }
  const { voices } = await pace.uncounted(source.voices(workspace));
  const known: Heard["known"][number][] = [];
  for (const { name, ...file } of question.known)
    known.push({ ...(await mediaFileOf(file, "audio").speech(workspace)), name });
  return tellSpeakers({ ...question, channels: voices, known }, paced);
}

function isInstalled({ tools }: PacedWorkspace): boolean {
  return [tools.voicePrinterPath, tools.speakerModelPath].every((path) => path && existsSync(path));
}

/** Tools outside the cache are not ours to add to. A handler on the local stack can fetch a model, but not build a program. */
async function install(workspace: PacedWorkspace): Promise<void> {
  const { voicePrinterPath = "", speakerModelPath } = workspace.tools;
  if (!speakerModelPath?.startsWith(cacheDirectory())) return;
  const { ensureSpeakerModel, speakerModelName, speakersToolset } = await import("./setup/toolset.ts");
  const ensure = existsSync(voicePrinterPath) ? ensureSpeakerModel : speakersToolset().install;
  const installing = ifAvailable(speakerModelName(), () => ensure(printProgress), printProgress);
  await uncounted(untilAborted(installing, workspace.signal), workspace);
}
