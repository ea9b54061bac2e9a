import type { Entry } from "../chain/entry.ts";
import { resolveChain } from "../chain/resolve.ts";
import { Failure, orFailure } from "../failure.ts";
import type { LocalFile } from "../files.ts";
import { type Child, type Ending, workKey } from "../message/job-row.ts";
import { childJobId } from "../message/jobs.ts";
import { unreadWarning } from "../message/join-halves.ts";
import { refusalOf } from "../message/scope.ts";
import { noModelVerdict, verdictOf } from "../verdict.ts";
import type { JobRun } from "./job-file.ts";
import type { WorkerServices } from "./services.ts";

/** A message's row lists its open jobs, and must stay small. */
const maxJobsPerMessage = 2000;

/** Cuts a recording into parts that `entry`, and every entry after it, can take. */
export async function splitRecording(entry: Entry, job: JobRun, services: WorkerServices): Promise<Ending> {
  const { chain, message } = job.assignment;
  const limits = chain.slice(chain.indexOf(entry)).map(({ maxSeconds = Infinity }) => maxSeconds);
  const parts = await (await job.file.media()).split(Math.min(...limits));
  if (parts.length === 0) throw new Failure("noSpeech", "No part of the recording holds speech.");
  if (message.jobCount + parts.length > maxJobsPerMessage) {
    throw new Failure("tooLarge", `A message may have ${maxJobsPerMessage} parts. Send these recordings one by one.`);
  }
  const children: Child[] = [];
  for (const [index, part] of parts.entries()) {
    const span = { start: part.startSeconds, end: part.endSeconds };
    children.push({ ...(await storeChild(String(index + 1), part, job, services)), span });
  }
  return { children, maxChars: entry.maxChars };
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
  const sound = noSound ?? (await orFailure(media.extractSound()));
  const children: Child[] = [];
  if ("path" in frames) {
    children.push({ ...(await storeChild("frames", frames, job, services)), layout: frames.layout });
  }
  if (sound && "path" in sound) children.push(await storeChild("sound", sound, job, services));
  const problems = Object.entries({ frames, sound }).flatMap(([name, half]) =>
    half && "reason" in half ? [unreadWarning(name, verdictOf(half))] : [],
  );
  return { children, maxChars: config.media.video.maxChars ?? 500, warnings: [...inspection.warnings, ...problems] };
}

async function storeChild(name: string, file: LocalFile, job: JobRun, { results }: WorkerServices): Promise<Child> {
  const { message, jobId } = job.assignment;
  await results.putFile(workKey(message.messageId, childJobId(jobId, name)), file);
  return { name, contentType: file.contentType, bytes: file.bytes };
}
