import { type Entry, entryRefusal } from "../chain/entry.ts";
import { stableId } from "../ids.ts";
import { type Ending, endingWith, type JobRow } from "../message/job-row.ts";
import { Reading } from "../reading.ts";
import { unstashIfKept } from "../storage/results.ts";
import type { JobRun } from "./job-file.ts";
import type { WorkerServices } from "./services.ts";

/** The templates through which a CLI's answer may depend on the message and not only on the file. */
const messageTemplate = /\{\{\s*(Body|SessionKey|Channel|ChatType|MediaUrl|AttachmentUrl|AttachmentIndex)\s*\}\}/;

/** What this entry made of the same bytes before. A retry asks afresh. */
export async function recallReading(entry: Entry, job: JobRun, services: WorkerServices): Promise<Ending | undefined> {
  const { run, messageId } = job.assignment.message;
  const memoKey = run === 1 ? await memoKeyOf(entry, job, services) : undefined;
  const memo = memoKey ? await services.memos.get(memoKey) : undefined;
  if (memo?.kind !== "reuse" || memo.ttl * 1000 <= services.now()) return undefined;
  const reading = await unstashIfKept(services.results, memo.reading, Reading);
  if (!reading) return undefined;
  return {
    // A copy of its own, since the first message's expires before this one does.
    ...(await endingWith(reading, messageId, services.results)),
    durationSeconds: memo.durationSeconds,
    warnings: memo.warnings,
  };
}

export async function rememberReading(entry: Entry, row: JobRow, job: JobRun, services: WorkerServices): Promise<void> {
  const { reading, durationSeconds, warnings = [], ttl } = row;
  const memoKey = await memoKeyOf(entry, job, services);
  if (!memoKey || !reading) return;
  const model = entry.label;
  await services.memos.put({
    formatVersion: 1,
    kind: "reuse",
    memoKey,
    model,
    reading,
    durationSeconds,
    warnings,
    ttl,
  });
}

/** Only the first entry that can run has one: a fallback's answer is a stopgap, and the next copy deserves a new try. */
async function memoKeyOf(
  entry: Entry,
  { assignment, file }: JobRun,
  { config }: WorkerServices,
): Promise<string | undefined> {
  const first = assignment.chain.find((listed) => !entryRefusal(listed, assignment.originalBytes));
  if (!config.media.reuse || entry !== first) return undefined;
  const { origin, timeoutSeconds, maxBytes, ...settings } = entry;
  const readsMessage = entry.type === "cli" && entry.args.some((argument) => messageTemplate.test(argument));
  const { sha256 } = await file.copy();
  return `reuse-${stableId(sha256, settings, assignment.role === "part", readsMessage && assignment.facts)}`;
}
