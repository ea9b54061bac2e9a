import * as z from "zod";
import { Kind } from "../kind.ts";

/**
 * What a child job reads of its parent's file: a part of a recording or a document, or a video's frames, sound or print.
 * `contents` unpacks the files inside a document, and ends in a `file` for each. `speakers` tells who says each word
 * of a recording, once all its parts are read.
 */
export const ChildRole = z.enum(["part", "frames", "sound", "print", "contents", "file", "speakers"]);

/** Print was read only from a video, as its `screens`. */
export const roleOfEarlier = (role: unknown): unknown => (role === "screens" ? "print" : role);

/** Jobs that have the same role. A message's row lists them so, since a long recording has hundreds of parts. */
export const JobGroup = z.object({
  role: z.preprocess(roleOfEarlier, z.enum(["attachment", ...ChildRole.options])),
  /** The chain, and so the queue, that runs them. */
  kind: Kind,
  /** The attachment that they work for. */
  index: z.number(),
  /** Set where it is not `kind`, as for a video's sound. A file inside another is read as an attachment of its own kind. */
  attachmentKind: Kind.optional(),
  parentId: z.string().optional(),
  /** The job that must end first: a recording's first part, which settles the language of the rest. */
  afterId: z.string().optional(),
  jobIds: z.array(z.string()),
});
export type JobGroup = z.infer<typeof JobGroup>;

/** One file for one chain to read: an attachment, or a piece of one. */
export type Job = Omit<JobGroup, "jobIds"> & { jobId: string; attachmentKind: Kind };

/** Ids are only names, made for people who read logs. The jobs of one run share a prefix, by which they are listed. */
export function attachmentJobId(run: number, kind: Kind, index: number): string {
  return `${run}-${kind}-${index}`;
}

export function childJobId(parentId: string, name: string): string {
  return `${parentId}.${name}`;
}

/** The id that the same job had, or would have had, in another run. */
export function jobIdInRun(jobId: string, run: number): string {
  return jobId.replace(/^\d+/, String(run));
}

/** Every job that a run has had so far, by id. */
export function jobsOf(message: { jobGroups?: JobGroup[]; openJobs: string[] }): Map<string, Job> {
  const jobs = groupsOf(message).flatMap(({ jobIds, ...group }) =>
    jobIds.map((jobId): Job => ({ ...group, jobId, attachmentKind: group.attachmentKind ?? group.kind })),
  );
  return new Map(jobs.map((job) => [job.jobId, job]));
}

export function groupsOf({ jobGroups, openJobs }: { jobGroups?: JobGroup[]; openJobs: string[] }): JobGroup[] {
  return jobGroups ?? openJobs.map(groupInId);
}

/** The first release stored only ids, such as `1-video-2.sound.3`. This carries on with a message that it began. */
function groupInId(jobId: string): JobGroup {
  const [root = "", ...names] = jobId.split(".");
  const [, written, index] = root.split("-");
  const attachmentKind = Kind.parse(written);
  const last = names.at(-1);
  const role = last === undefined ? "attachment" : last === "frames" || last === "sound" ? last : "part";
  const kind = role === "attachment" ? attachmentKind : role === "frames" ? "image" : "audio";
  const parentId = last && jobId.slice(0, -last.length - 1);
  const afterId = parentId && role === "part" && last !== "1" ? childJobId(parentId, "1") : undefined;
  return { role, kind, index: Number(index), attachmentKind, parentId, afterId, jobIds: [jobId] };
}
