import type { Entry } from "../chain/entry.ts";
import { Failure } from "../failure.ts";
import type { LocalFile } from "../files.ts";
import { type Child, type Ending, workKey } from "../message/job-row.ts";
import { childJobId } from "../message/jobs.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { followsLanguage } from "./child-entries.ts";
import type { JobRun } from "./job-file.ts";
import type { WorkerServices } from "./services.ts";

/** A message's row lists its open jobs, and must stay small. */
const maxJobsPerMessage = 2000;

/** Ends a job in parts if its file is too much for this entry to read at once. */
export async function splitIfNeeded(entry: Entry, job: JobRun, services: WorkerServices): Promise<Ending | undefined> {
  const { role, kind, chain, file, isEnginesOnly } = job.assignment;
  const { durationSeconds = 0, voiceCount = 1, isMostlyGap } = job.file.inspection ?? {};
  const isLong = kind === "audio" && (isMostlyGap || durationSeconds > (entry.maxSeconds ?? Infinity));
  if (role === "part" || !(kind === "document" || isLong || (kind === "audio" && voiceCount > 1))) return undefined;

  const media = await job.file.media();
  const splitAt = chain.indexOf(entry);
  const partAt = (index: number) => ({ name: String(index + 1), role: "part", kind }) as const;
  if (kind === "document") {
    const ranges = await media.planParts(entry);
    checkRoom(job, ranges);
    const { contentType, bytes } = file;
    const children = ranges.map((pages, index) => ({ ...partAt(index), contentType, bytes, pages }));
    return ranges.length > 1 ? { children, splitAt, maxChars: entry.maxChars, arePartsIndependent: true } : undefined;
  }

  // Every entry after this one must be able to take the parts too.
  const parts = await media.split(Math.min(...chain.slice(splitAt).map(({ maxSeconds = Infinity }) => maxSeconds)));
  if (parts.length === 0) throw new Failure("noSpeech", "No part of the recording holds speech.");
  checkRoom(job, parts);
  const children = await mapFewAtOnce([...parts.entries()], async ([index, part]) => ({
    ...(await storeChild(partAt(index), part, job, services)),
    span: { start: part.startSeconds, end: part.endSeconds },
    voice: part.voice,
    isEnginesOnly,
  }));
  const arePartsIndependent = voiceCount > 1 || entry.language !== undefined || followsLanguage(entry);
  return { children, splitAt, maxChars: entry.maxChars, arePartsIndependent };
}

export function checkRoom({ assignment }: JobRun, children: unknown[]): void {
  if (assignment.message.jobCount + children.length <= maxJobsPerMessage) return;
  throw new Failure("tooLarge", `A message may have ${maxJobsPerMessage} parts. Send these files one by one.`);
}

export async function storeChild(
  child: Pick<Child, "name" | "role" | "kind">,
  file: LocalFile & Pick<Child, "breaks">,
  job: JobRun,
  { results }: WorkerServices,
): Promise<Child> {
  const { message, jobId } = job.assignment;
  await results.putFile(workKey(message.messageId, childJobId(jobId, child.name)), file);
  return { ...child, contentType: file.contentType, bytes: file.bytes, ...(file.breaks && { breaks: file.breaks }) };
}
