import type { ChainEnvironment } from "../chain/entry.ts";
import { chainOf } from "../chain/resolve.ts";
import type { Config } from "../config.ts";
import { Failure, orFailure } from "../failure.ts";
import { kindFacts } from "../kind.ts";
import type { Child, Ending } from "../message/job-row.ts";
import { exclusionOf } from "../message/scope.ts";
import { viewLosses } from "../result/join-views.ts";
import { noModelVerdict, verdictOf } from "../verdict.ts";
import type { Assignment } from "./assignment.ts";
import { ocrEntry } from "./child-entries.ts";
import { storeChild } from "./children.ts";
import type { JobRun } from "./job-file.ts";
import type { WorkerServices } from "./services.ts";

// Child jobs that each read one view of a picture or a video: its frames, its sound or its print.

const soundChild = { name: "sound", role: "sound", kind: "audio" } as const;

/** Hands a video that no entry could read to the image and audio chains, as far as the rules allow those. */
export async function splitVideo(job: JobRun, services: WorkerServices): Promise<Ending | undefined> {
  const { config } = services;
  const { assignment } = job;
  if (!config.media.video.fallback) return undefined;
  const environment = await services.reader.environment();
  const [noFrames, noSound] = (["image", "audio"] as const).map(
    (kind) =>
      exclusionOf(config, kind, assignment.context) ??
      (chainOf(kind, assignment, config, environment).length > 0 ? undefined : noModelVerdict(kind)),
  );
  if (noFrames && noSound) return undefined;

  const inspection = await orFailure(job.file.inspect());
  if (inspection instanceof Failure) return { verdict: verdictOf(inspection) };
  const media = await job.file.media();
  const frames = noFrames ?? (await orFailure(media.sampleFrames()));
  const extracted = await orFailure(media.extractSound());
  const sound = extracted && (noSound ?? extracted);
  const children: Child[] = [];
  if ("path" in frames) {
    const { isDescribed, readsPrint } = usesOfFrames(assignment, config, environment);
    const child = { name: "frames", role: "frames", kind: "image" } as const;
    if (isDescribed) children.push({ ...(await storeChild(child, frames, job, services)), sheet: frames.sheet });
    if (readsPrint) children.push(printOf(assignment));
  }
  if (sound && "path" in sound) {
    children.push(await storeChild(soundChild, sound, job, services));
  }
  const losses = [
    ...(inspection.losses ?? []),
    ...("path" in frames ? (frames.losses ?? []) : viewLosses("frames", verdictOf(frames))),
    ...(sound && "reason" in sound ? viewLosses("sound", verdictOf(sound)) : []),
  ];
  return { children, maxChars: config.media.video.maxChars, losses };
}

type Beside = Pick<Ending, "children" | "losses">;

/**
 * A description leaves out what is said, so our engine hears the sound, at no cost. It is taken out before any entry is
 * called, so that this work never stands between a paid reply and our write.
 */
export async function soundBeside(job: JobRun, services: WorkerServices): Promise<Beside> {
  const { config, reader } = services;
  const { assignment, file } = job;
  const { kind, context } = assignment;
  if (kind !== "video" || exclusionOf(config, "audio", context)) return {};
  const hasEngine = chainOf("audio", assignment, config, await reader.environment()).some(
    ({ type }) => type === "engine",
  );
  if (!hasEngine) return {};
  const sound = await orFailure(file.media().then((media) => media.extractSound()));
  if (sound instanceof Failure) return { losses: viewLosses("sound", verdictOf(sound)) };
  return sound ? { children: [{ ...(await storeChild(soundChild, sound, job, services)), isEnginesOnly: true }] } : {};
}

export function withSound(ending: Ending, { children = [], losses }: Beside, { file }: JobRun): Ending {
  if (!ending.reading) return ending;
  // The loss would be reused with the reading, though the next copy's sound may well come out.
  if (losses)
    return { ...ending, losses: [...(file.inspection?.losses ?? ending.losses ?? []), ...losses], memoKey: undefined };
  return children.length > 0 ? { ...ending, children: [...(ending.children ?? []), ...children] } : ending;
}

/** A vendor describes, and may leave the words out. They are a job of their own, which takes its turn on the machine. */
export async function printBeside(
  { assignment }: JobRun,
  { config, reader }: WorkerServices,
): Promise<Child[] | undefined> {
  const { role, kind, context } = assignment;
  const isDescribed = role === "attachment" && kindFacts[kind].isDescribed;
  if (!isDescribed || config.media.image.ocr !== "always" || exclusionOf(config, "image", context)) return undefined;
  return ocrEntry(config, await reader.environment()) && [printOf(assignment)];
}

function printOf({ file: { contentType, bytes } }: Assignment): Child {
  return { name: "print", role: "print", kind: "image", contentType, bytes };
}

/** The picture engine reads a video's screens one by one, where it would read the text in a photo. */
function usesOfFrames(
  assignment: Assignment,
  config: Config,
  environment: ChainEnvironment,
): { isDescribed: boolean; readsPrint: boolean } {
  const { ocr, localCaption } = config.media.image;
  const usable = chainOf("image", assignment, config, environment).filter(({ unusable }) => !unusable);
  const isWanted = ocr === "always" || (ocr === "fallback" && usable[0]?.type === "engine");
  const readsPrint = isWanted && ocrEntry(config, environment) !== undefined;
  return { readsPrint, isDescribed: !readsPrint || localCaption || usable.some(({ type }) => type !== "engine") };
}
