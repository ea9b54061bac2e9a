import * as z from "zod";
import { Attempt } from "../attempt.ts";
import { PageRange, type Reading } from "../reading.ts";
import { type ResultStore, Stash, stash } from "../storage/results.ts";
import { storedRow } from "../storage/table.ts";
import { Charge } from "../usage/ledger.ts";
import { Verdict } from "../verdict.ts";
import { childJobId, type Job, type JobGroup } from "./jobs.ts";
import { resultsFolder } from "./message-row.ts";

/** A piece of a job's file that is read by a job of its own. */
const Child = z.object({
  /** `frames`, `sound`, `screens`, or the number of a part, from 1. */
  name: z.string(),
  contentType: z.string(),
  bytes: z.number(),
  /** Where a part lies in its recording, in seconds. */
  span: z.object({ start: z.number(), end: z.number() }).optional(),
  /** Which of a recording's voices a part holds. */
  voice: z.number().optional(),
  /** A part of a document. Like a video's `screens`, it has no file of its own. */
  pages: PageRange.optional(),
  /** How to read a picture that is made of frames. */
  layout: z.string().optional(),
});
export type Child = z.infer<typeof Child>;

/** How a job ends: with a reading, with children that go on in its place, or with the reason for neither. */
const Ending = z.object({
  reading: Stash.optional(),
  /** Where a copy of the reading is kept for reuse, which erasing must find. */
  memoKey: z.string().optional(),
  children: z.array(Child).optional(),
  /** For the children's joined text. */
  maxChars: z.number().optional(),
  /** The place in the chain of the entry that needed parts, where they begin. */
  splitAt: z.number().optional(),
  /** No part need wait for the first to settle the language. */
  arePartsIndependent: z.boolean().optional(),
  verdict: Verdict.optional(),
  /** Set if the reading leaves no doubt of it. A first part's holds for the other parts. */
  language: z.string().optional(),
  durationSeconds: z.number().optional(),
  warnings: z.array(z.string()).optional(),
});
export type Ending = z.infer<typeof Ending>;

/** A job whose whole chain has failed, and that tries again the entries that failed for a passing reason. */
const Retry = z.object({
  since: z.number(),
  notBefore: z.number(),
  pass: z.number(),
  /** Places in the chain: those still to try in this pass, and those to try in the next. */
  left: z.array(z.number()),
  again: z.array(z.number()),
});
export type Retry = z.infer<typeof Retry>;

export const JobRow = z.object({
  ...storedRow,
  ...Ending.shape,
  messageId: z.string(),
  jobId: z.string(),
  state: z.enum(["running", "ended"]),
  lease: z.object({ owner: z.string(), until: z.string() }).optional(),
  attempts: z.array(Attempt),
  /** For its latest paid call. Any before it is in the ledger. */
  charge: Charge.optional(),
  /** Unset during the first pass, in which the number of attempts is the job's place in its chain. */
  retry: Retry.optional(),
  /** Of a child's file, by which a later run knows it again. */
  sha256: z.string().optional(),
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
export function childGroupsOf({ jobId: parentId, kind, index, attachmentKind }: Job, row: JobRow): JobGroup[] {
  const { children = [], arePartsIndependent } = row;
  const family = { index, attachmentKind, parentId };
  const [first, ...rest] = children.flatMap(({ name, span, pages }) =>
    span || pages ? childJobId(parentId, name) : [],
  );
  if (first) {
    const parts = { ...family, role: "part", kind } as const;
    return [
      { ...parts, jobIds: [first] },
      { ...parts, afterId: arePartsIndependent ? undefined : first, jobIds: rest },
    ];
  }
  return (["frames", "sound", "screens"] as const)
    .filter((role) => children.some(({ name }) => name === role))
    .map((role) => ({
      ...family,
      role,
      kind: role === "sound" ? "audio" : "image",
      jobIds: [childJobId(parentId, role)],
    }));
}

/** Where a child's file waits for its job. */
export function workKey(messageId: string, jobId: string): string {
  return `work/${messageId}/${jobId}`;
}
