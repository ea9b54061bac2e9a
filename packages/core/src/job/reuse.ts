import type { Attempt } from "../attempt.ts";
import { type Entry, entryRefusal } from "../chain/entry.ts";
import { Failure, orFailure } from "../failure.ts";
import { stableId } from "../ids.ts";
import { type Ending, endingWith, type JobRow } from "../message/job-row.ts";
import { jobIdInRun } from "../message/jobs.ts";
import { type Reading, StoredReading } from "../reading.ts";
import { type Stash, unstashIfKept } from "../storage/results.ts";
import type { JobRun } from "./job-file.ts";
import type { WorkerServices } from "./services.ts";

/** The templates through which a CLI's answer may depend on the message and not only on the file. */
const messageTemplate = /\{\{\s*(Body|SessionKey|Channel|ChatType|MediaUrl|AttachmentUrl|AttachmentIndex)\s*\}\}/;

/** A job's end that cost no call. */
interface Reused {
  attempt: Attempt;
  ending: Ending;
  reading: Reading;
}

/** What this entry made of the same bytes before. A retry asks afresh. */
export async function recallReading(entry: Entry, job: JobRun, services: WorkerServices): Promise<Reused | undefined> {
  const memoKey = job.assignment.message.run === 1 ? await memoKeyOf(entry, job, services) : undefined;
  const memo = memoKey ? await services.memos.get(memoKey) : undefined;
  if (memo?.kind !== "reuse" || memo.ttl * 1000 <= services.now()) return undefined;
  const recalled = await reused(memo, job, services);
  // An engine may have more time now, or the model that it lacked. Anything else would be paid to say the same.
  const { losses = [], notices = [] } = recalled?.reading ?? {};
  return entry.type === "engine" && losses.length + notices.length > 0 ? undefined : recalled;
}

/** What the same job last read, in the runs just before this one that ended with something else missing. */
export async function carryOver(job: JobRun, services: WorkerServices): Promise<Reused | undefined> {
  const { message, jobId, parentId, file } = job.assignment;
  const { messageId, incompleteSince = Infinity } = message;
  let before: JobRow | undefined;
  // A run may have ended before it came to this job.
  for (let run = message.run - 1; run >= incompleteSince && !before?.reading; run--) {
    before = await services.jobs.get({ messageId, jobId: jobIdInRun(jobId, run) });
  }
  const writer = before?.attempts.find(({ outcome }) => outcome === "ok");
  if (!before?.reading || !writer || before.bytes !== file.bytes) return undefined;
  // An attachment is pinned, but under another config it may be cut into other parts.
  const copy = parentId && (await orFailure(job.file.copy()));
  if (copy && (copy instanceof Failure || job.file.sha256 !== before.sha256)) return undefined;
  const carried = await reused({ ...before, reading: before.reading, model: writer.model }, job, services);
  // One that lacks something deserves a new try.
  return carried?.reading.losses?.length ? undefined : carried;
}

async function reused(
  stored: Pick<Ending, "durationSeconds" | "losses"> & { reading: Stash; model: string },
  { assignment }: JobRun,
  { results }: WorkerServices,
): Promise<Reused | undefined> {
  const reading = await unstashIfKept(results, stored.reading, StoredReading);
  if (!reading) return undefined;
  const { durationSeconds, losses } = stored;
  return {
    attempt: { model: reading.model ?? stored.model, outcome: "ok", durationMs: 0, cached: true },
    // A copy of its own, since the earlier one expires first.
    ending: { ...(await endingWith(reading, assignment.message.messageId, results)), durationSeconds, losses },
    reading,
  };
}

export async function rememberReading(entry: Entry, row: JobRow, services: WorkerServices): Promise<void> {
  const { reading, memoKey, durationSeconds, losses, ttl } = row;
  if (!memoKey || !reading) return;
  const model = entry.label;
  await services.memos.put({
    formatVersion: 1,
    kind: "reuse",
    memoKey,
    model,
    reading,
    durationSeconds,
    losses,
    ttl,
  });
}

/** Only the first entry that can run has one: a fallback's answer is a stopgap, and the next copy deserves a new try. */
export async function memoKeyOf(
  entry: Entry,
  { assignment, file }: JobRun,
  { config }: WorkerServices,
): Promise<string | undefined> {
  const first = assignment.chain.find((listed) => !entryRefusal(listed, assignment.originalBytes));
  if (!config.media.reuse || entry !== first) return undefined;
  // Or whoever has the locked file would get its text.
  if (assignment.message.hasPassword && assignment.kind === "document") return undefined;
  const { origin, timeoutSeconds, maxBytes, price, isPaid, ...settings } = entry;
  const readsMessage = entry.type === "cli" && entry.args.some((argument) => messageTemplate.test(argument));
  const asked = { subtitles: config.media.audio.subtitles, of: assignment.attachmentKind };
  const { sha256 } = await file.copy();
  // Or `cached` would tell one tenant what another has sent.
  const owned = assignment.context.tenant ? [assignment.context.tenant, sha256] : sha256;
  return `reuse-${stableId(owned, settings, asked, assignment.role, readsMessage && assignment.facts)}`;
}
