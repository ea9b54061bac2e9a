import type { ChainEnvironment, Entry } from "../chain/entry.ts";
import { resolveChain } from "../chain/resolve.ts";
import type { Config } from "../config.ts";
import { Failure, orFailure } from "../failure.ts";
import type { LocalFile } from "../files.ts";
import { type Child, type Ending, workKey } from "../message/job-row.ts";
import { childJobId } from "../message/jobs.ts";
import { refusalOf } from "../message/scope.ts";
import { unreadWarning } from "../result/finding.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { noModelVerdict, verdictOf } from "../verdict.ts";
import type { Assignment } from "./assignment.ts";
import { followsLanguage, ocrEntry } from "./child-entries.ts";
import type { JobRun } from "./job-file.ts";
import type { WorkerServices } from "./services.ts";

/** A message's row lists its open jobs, and must stay small. */
const maxJobsPerMessage = 2000;

/** Ends a job in parts if its file is too much for this entry to read at once. */
export async function splitIfNeeded(entry: Entry, job: JobRun, services: WorkerServices): Promise<Ending | undefined> {
  const { role, kind, chain, message, file } = job.assignment;
  const { durationSeconds = 0, voiceCount = 1, isMostlyGap } = job.file.inspection ?? {};
  const isLong = kind === "audio" && (isMostlyGap || durationSeconds > (entry.maxSeconds ?? Infinity));
  if (role === "part" || !(kind === "document" || isLong || (kind === "audio" && voiceCount > 1))) return undefined;

  const media = await job.file.media();
  const splitAt = chain.indexOf(entry);
  const checkRoom = ({ length }: unknown[]): void => {
    if (message.jobCount + length <= maxJobsPerMessage) return;
    throw new Failure("tooLarge", `A message may have ${maxJobsPerMessage} parts. Send these files one by one.`);
  };
  if (kind === "document") {
    const ranges = await media.planParts(entry);
    checkRoom(ranges);
    const { contentType, bytes } = file;
    const children = ranges.map((pages, index) => ({ name: String(index + 1), contentType, bytes, pages }));
    return ranges.length > 1 ? { children, splitAt, maxChars: entry.maxChars, arePartsIndependent: true } : undefined;
  }

  // Every entry after this one must be able to take the parts too.
  const parts = await media.split(Math.min(...chain.slice(splitAt).map(({ maxSeconds = Infinity }) => maxSeconds)));
  if (parts.length === 0) throw new Failure("noSpeech", "No part of the recording holds speech.");
  checkRoom(parts);
  const children = await mapFewAtOnce([...parts.entries()], async ([index, part]) => ({
    ...(await storeChild(String(index + 1), part, job, services)),
    span: { start: part.startSeconds, end: part.endSeconds },
    voice: part.voice,
  }));
  const arePartsIndependent = voiceCount > 1 || entry.language !== undefined || followsLanguage(entry);
  return { children, splitAt, maxChars: entry.maxChars, arePartsIndependent };
}

/** Hands a video that no entry could read to the image and audio chains, as far as the rules allow those. */
export async function splitVideo(job: JobRun, services: WorkerServices): Promise<Ending | undefined> {
  const { config } = services;
  const { context, activeModel } = job.assignment;
  if (!config.media.video.fallback) return undefined;
  const environment = await services.reader.environment();
  const [noFrames, noSound] = (["image", "audio"] as const).map(
    (kind) =>
      refusalOf(config, kind, context) ??
      (resolveChain(config, kind, environment, activeModel).length > 0 ? undefined : noModelVerdict(kind)),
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
    const { isDescribed, readsScreens } = usesOfFrames(job.assignment, config, environment);
    const { contentType, bytes } = job.assignment.file;
    if (isDescribed) children.push({ ...(await storeChild("frames", frames, job, services)), layout: frames.layout });
    if (readsScreens) children.push({ name: "screens", contentType, bytes });
  }
  if (sound && "path" in sound) children.push(await storeChild("sound", sound, job, services));
  const problems = Object.entries({ frames, sound }).flatMap(([name, half]) =>
    half && "reason" in half ? [unreadWarning(`Its ${name}`, verdictOf(half))] : [],
  );
  return {
    children,
    maxChars: config.media.video.maxChars ?? 500,
    warnings: [...(inspection.warnings ?? []), ...(("path" in frames && frames.warnings) || []), ...problems],
  };
}

/** The picture engine reads a video's screens one by one, where it would read the text in a photo. */
function usesOfFrames(
  { activeModel }: Assignment,
  config: Config,
  environment: ChainEnvironment,
): { isDescribed: boolean; readsScreens: boolean } {
  const { ocr, localCaption } = config.media.image;
  const usable = resolveChain(config, "image", environment, activeModel).filter(({ unusable }) => !unusable);
  const isWanted = ocr === "always" || (ocr === "fallback" && usable[0]?.type === "engine");
  const readsScreens = isWanted && ocrEntry(config, environment) !== undefined;
  return { readsScreens, isDescribed: !readsScreens || localCaption || usable.some(({ type }) => type !== "engine") };
}

async function storeChild(name: string, file: LocalFile, job: JobRun, { results }: WorkerServices): Promise<Child> {
  const { message, jobId } = job.assignment;
  await results.putFile(workKey(message.messageId, childJobId(jobId, name)), file);
  return { name, contentType: file.contentType, bytes: file.bytes };
}
