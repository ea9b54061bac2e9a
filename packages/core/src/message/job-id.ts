import { Kind } from "../kind.ts";

// A job's id is its place in a tree. `1-video-2` reads attachment 2 in run 1; `1-video-2.sound` reads that video's
// sound; `1-video-2.sound.3` reads the third part of that sound.

export function attachmentJobId(run: number, kind: Kind, index: number): string {
  return `${run}-${kind}-${index}`;
}

export function childJobId(parentId: string, name: string): string {
  return `${parentId}.${name}`;
}

export function parentJobId(jobId: string): string | undefined {
  return jobId.includes(".") ? jobId.slice(0, jobId.lastIndexOf(".")) : undefined;
}

/** The kind of the attachment that a job works for. */
export function laneOf(jobId: string): Kind {
  return Kind.parse(jobId.split("-")[1]);
}

export function attachmentIndexOf(jobId: string): number {
  return Number(jobId.split(/[-.]/)[2]);
}

/** The chain, and so the queue, that runs a job. */
export function capabilityOf(jobId: string): Kind {
  if (jobId.includes(".frames")) return "image";
  return jobId.includes(".sound") ? "audio" : laneOf(jobId);
}

/** For a later part of a recording, the first part, which settles the language of all. */
export function firstPartOf(jobId: string): string | undefined {
  const first = jobId.replace(/\.\d+$/, ".1");
  return first === jobId ? undefined : first;
}
