import * as z from "zod";
import { Attempt } from "../attempt.ts";
import type { Reading } from "../reading.ts";
import { type ResultStore, Stash, stash } from "../storage/results.ts";
import { storedRow } from "../storage/table.ts";
import { Verdict } from "../verdict.ts";
import { childJobId, type Job, type JobGroup } from "./jobs.ts";
import { resultsFolder } from "./message-row.ts";

/** A piece of a job's file that is read by a job of its own. */
const Child = z.object({
  /** `frames`, `sound`, or the number of a part, from 1. */
  name: z.string(),
  contentType: z.string(),
  bytes: z.number(),
  /** Where a part lies in its recording, in seconds. */
  span: z.object({ start: z.number(), end: z.number() }).optional(),
  /** How to read a picture that is made of frames. */
  layout: z.string().optional(),
});
export type Child = z.infer<typeof Child>;

/** How a job ends: with a reading, with children that go on in its place, or with the reason for neither. */
const Ending = z.object({
  reading: Stash.optional(),
  children: z.array(Child).optional(),
  /** For the children's joined text. */
  maxChars: z.number().optional(),
  verdict: Verdict.optional(),
  /** Set if the reading leaves no doubt of it. A first part's holds for the other parts. */
  language: z.string().optional(),
  durationSeconds: z.number().optional(),
  warnings: z.array(z.string()).optional(),
});
export type Ending = z.infer<typeof Ending>;

export const JobRow = z.object({
  ...storedRow,
  ...Ending.shape,
  messageId: z.string(),
  jobId: z.string(),
  state: z.enum(["running", "ended"]),
  lease: z.object({ owner: z.string(), until: z.string() }).optional(),
  /** One for each entry dealt with, so their number is also the job's place in its chain. */
  attempts: z.array(Attempt),
  bytes: z.number().optional(),
});
export type JobRow = z.infer<typeof JobRow>;

export async function endingWith(reading: Reading, messageId: string, results: ResultStore): Promise<Ending> {
  return {
    reading: await stash(results, resultsFolder(messageId), reading),
    language: reading.isLanguageGuess ? undefined : reading.language,
  };
}

/** The jobs that go on in an ended one's place. */
export function childGroupsOf({ jobId: parentId, index, attachmentKind }: Job, { children = [] }: JobRow): JobGroup[] {
  const family = { index, attachmentKind, parentId };
  const idOf = ({ name }: Child): string => childJobId(parentId, name);
  const [first, ...rest] = children.filter(({ span }) => span).map(idOf);
  if (first) {
    const parts = { ...family, role: "part", kind: "audio" } as const;
    return [
      { ...parts, jobIds: [first] },
      { ...parts, afterId: first, jobIds: rest },
    ];
  }
  return children.map((child) => ({
    ...family,
    ...(child.layout ? { role: "frames", kind: "image" } : { role: "sound", kind: "audio" }),
    jobIds: [idOf(child)],
  }));
}

/** Where a child's file waits for its job. */
export function workKey(messageId: string, jobId: string): string {
  return `work/${messageId}/${jobId}`;
}
