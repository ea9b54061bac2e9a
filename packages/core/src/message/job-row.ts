import * as z from "zod";
import { Attempt } from "../attempt.ts";
import { type Unchecked, withEarlier } from "../earlier.ts";
import { FrameSheet } from "../frame-sheet.ts";
import { Kind } from "../kind.ts";
import { Loss, withTypedLosses } from "../loss.ts";
import { PageRange, type Reading } from "../reading.ts";
import { type ResultStore, Stash, stash } from "../storage/results.ts";
import { storedRow } from "../storage/table.ts";
import { Charge } from "../usage/ledger.ts";
import { Verdict } from "../verdict.ts";
import { ChildRole, childJobId, type Job, type JobGroup, roleOfEarlier } from "./jobs.ts";
import { resultsFolder } from "./message-row.ts";

/** A piece of a job's file that is read by a job of its own. */
const Child = z.object({
  /** Ends its job's id. */
  name: z.string(),
  role: ChildRole,
  /** The chain that reads it. */
  kind: Kind,
  contentType: z.string(),
  bytes: z.number(),
  /** Where a part lies in its recording, in seconds. */
  span: z.object({ start: z.number(), end: z.number() }).optional(),
  /** Which of a recording's voices a part holds. */
  voice: z.number().optional(),
  /** A part of a document. Like `print`, it has no file of its own. */
  pages: PageRange.optional(),
  /** Where the original of a part or of a video's sound breaks off, on the child's own clock. */
  breaks: z.array(z.number()).optional(),
  /** Set for the sound beside a vendor's description, and for its parts. */
  isEnginesOnly: z.boolean().optional(),
  sheet: FrameSheet.optional(),
  /** What earlier releases stored in place of `sheet`: a sentence for a vendor. */
  layout: z.string().optional(),
});
export type Child = z.infer<typeof Child>;

/** Earlier releases left a child's role to be told from its name. */
function withRole(stored: Unchecked): Unchecked {
  const role = stored.span || stored.pages ? "part" : roleOfEarlier(stored.name);
  const kind = stored.pages ? "document" : stored.span || role === "sound" ? "audio" : "image";
  return { role, kind, ...stored };
}

/** The files inside a document, in order. One with no verdict is read by the child that its index names. */
export const Listing = z.array(
  z.object({
    filename: z.string(),
    kind: Kind.optional(),
    verdict: Verdict.optional(),
    inside: z.object({ losses: z.array(Loss).optional(), verdict: Verdict.optional() }).optional(),
  }),
);
export type Listing = z.infer<typeof Listing>;

/** A reading is stored whole, and cut to these when its message is finished. */
const TextLimits = z.object({
  /** For all of the text: the job's own, or its children's once joined. */
  maxChars: z.number().optional(),
  maxDescriptionChars: z.number().optional(),
});
export type TextLimits = z.infer<typeof TextLimits>;

/** How a job ends: with a reading, with children that go on beside it or in its place, or with the reason for neither. */
const Ending = z.object({
  ...TextLimits.shape,
  reading: Stash.optional(),
  /** The reading has `ocr` of its own. */
  hasPrint: z.boolean().optional(),
  /** The reading says that there are files inside. */
  hasFiles: z.boolean().optional(),
  /** A `Listing` of them, from the job that unpacked them. */
  listing: Stash.optional(),
  /** The reading names its speakers. */
  hasSpeakers: z.boolean().optional(),
  /** `ToldSpeakers`, from the job that told them apart. */
  speakers: Stash.optional(),
  /** Where a copy of the reading is kept for reuse, which erasing must find. */
  memoKey: z.string().optional(),
  children: z.array(withEarlier(Child, withRole)).optional(),
  /** The place in the chain of the entry that needed parts, where they begin. */
  splitAt: z.number().optional(),
  /** No part need wait for the first to settle the language. */
  arePartsIndependent: z.boolean().optional(),
  verdict: Verdict.optional(),
  /** Set if the reading leaves no doubt of it. A first part's holds for the other parts. */
  language: z.string().optional(),
  durationSeconds: z.number().optional(),
  /** The file's own, whatever reads it. */
  losses: z.array(Loss).optional(),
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

const Row = z.object({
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
export const JobRow = withEarlier(Row, withTypedLosses);
export type JobRow = z.infer<typeof JobRow>;

export async function endingWith(reading: Reading, messageId: string, results: ResultStore): Promise<Ending> {
  return {
    reading: await stash(results, resultsFolder(messageId), reading),
    hasPrint: reading.ocr && true,
    hasFiles: reading.hasFiles,
    hasSpeakers: reading.segments?.some(({ speaker }) => speaker !== undefined) || undefined,
    language: reading.isLanguageGuess ? undefined : reading.language,
  };
}

/** The jobs that go on from an ended one. */
export function childGroupsOf({ jobId: parentId, index, attachmentKind }: Job, row: JobRow): JobGroup[] {
  const { children = [], arePartsIndependent } = row;
  const alike = Map.groupBy(children, ({ role, kind }) => `${role} ${kind}`);
  return [...alike.values()].flatMap((same): JobGroup[] => {
    const { role, kind } = same[0] as Child;
    const jobIds = same.map(({ name }) => childJobId(parentId, name));
    const group = { index, attachmentKind: role === "file" ? kind : attachmentKind, parentId, role, kind, jobIds };
    if (role !== "part" || arePartsIndependent) return [group];
    return [
      { ...group, jobIds: jobIds.slice(0, 1) },
      { ...group, afterId: jobIds[0], jobIds: jobIds.slice(1) },
    ];
  });
}

/** Where a child's file waits for its job. */
export function workKey(messageId: string, jobId: string): string {
  return `work/${messageId}/${jobId}`;
}
