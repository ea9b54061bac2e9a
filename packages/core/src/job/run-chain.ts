import type { Attempt } from "../attempt.ts";
import { type Entry, entryRefusal } from "../chain/entry.ts";
import { Failure, orFailure } from "../failure.ts";
import { type Ending, endingWith, type JobRow } from "../message/job-row.ts";
import { isOverdue } from "../message/lifecycle.ts";
import { cutText } from "../text.ts";
import { chainVerdict, outcomeOf, type Verdict, verdictOf } from "../verdict.ts";
import type { Assignment } from "./assignment.ts";
import { splitRecording, splitVideo } from "./children.ts";
import { isFileFault, type JobRun } from "./job-file.ts";
import { watchOutage } from "./outages.ts";
import { recallReading, rememberReading } from "./reuse.ts";
import type { WorkerServices } from "./services.ts";

/** What came of one entry. With no ending, the chain goes on. */
interface Step {
  attempt?: Attempt;
  ending?: Ending;
  /** Notes to take once the step is stored, so that they never stand between a vendor's reply and our write. */
  afterwards?: (job: JobRow) => Promise<unknown>;
}

/** Enough to store a result after an entry has used all of its time. */
const wrapUpMs = 15_000;

/** Tries entries in order, storing each attempt, until the job has ended or must go on in another delivery. */
export async function runChain(job: JobRun, services: WorkerServices): Promise<JobRow> {
  const { assignment, file, lease } = job;
  const { message, jobId, kind } = assignment;
  const entries = assignment.chain.slice(assignment.firstEntry + lease.row.attempts.length);
  const end = (ending: Ending): Partial<JobRow> => ({
    ...file.inspection,
    ...ending,
    bytes: assignment.file.bytes,
    state: "ended",
    lease: undefined,
  });

  for (const entry of entries) {
    // The first entry always runs: no other delivery would have more time for it.
    const fits = services.now() + entry.timeoutSeconds * 1000 + wrapUpMs < job.endsAt;
    if (entry !== entries[0] && (!fits || isOverdue(message, services))) return lease.save({ lease: undefined });

    const { attempt, ending, afterwards } = await tryEntry(entry, job, services);
    const attempts = attempt ? [...lease.row.attempts, attempt] : lease.row.attempts;
    const row = await lease.save({ attempts, ...(ending && end(ending)) });
    if (attempt) {
      const { model, outcome, reason, durationMs } = attempt;
      services.telemetry.info("Attempt", { messageId: message.messageId, jobId, model, outcome, reason, durationMs });
      services.telemetry.attempt(kind, attempt);
    }
    await afterwards?.(row);
    if (ending) return row;
  }
  const halves = kind === "video" ? await splitVideo(job, services) : undefined;
  return lease.save(end({ verdict: chainVerdict(kind, lease.row.attempts), ...halves }));
}

async function tryEntry(entry: Entry, job: JobRun, services: WorkerServices): Promise<Step> {
  const { assignment, file, lease } = job;
  const model = entry.label;
  const passOver = (why: Verdict, durationMs = 0): Attempt => ({
    model,
    outcome: outcomeOf(why),
    ...verdictOf(why),
    durationMs,
  });

  const refusal = entryRefusal(entry, assignment.originalBytes);
  if (refusal) return { attempt: passOver(refusal) };
  const recalled = await orFailure(recallReading(entry, job, services));
  if (recalled instanceof Failure) return { ending: { verdict: verdictOf(recalled) } };
  if (recalled) return { attempt: { model, outcome: "ok", durationMs: 0, cached: true }, ending: recalled };
  const outage = await watchOutage(entry, services);
  if (outage.refusal && !isPartsLastChance(entry, assignment)) return { attempt: passOver(outage.refusal) };

  const inspection = await orFailure(file.inspect());
  if (isFileFault(inspection)) return { ending: { verdict: verdictOf(inspection) } };
  if (inspection instanceof Failure) return { attempt: passOver(inspection) };
  if (mustSplit(entry, job)) {
    const parts = await orFailure(splitRecording(entry, job, services));
    return parts instanceof Failure ? { attempt: passOver(parts) } : { ending: parts };
  }

  await lease.confirm();
  const startedAt = services.now();
  const result = await orFailure((await file.media()).read(entry, assignment.facts));
  const durationMs = services.now() - startedAt;
  if (result instanceof Failure) {
    return { attempt: passOver(result, durationMs), afterwards: () => outage.record(result) };
  }
  const { text, usage, ...rest } = result;
  // A part is cut only once it is joined.
  const reading = { text: assignment.role === "part" ? text : cutText(text, entry.maxChars), ...rest };
  return {
    attempt: { model, outcome: "ok", durationMs, usage },
    ending: await endingWith(reading, assignment.message.messageId, services.results),
    afterwards: (row) => Promise.all([outage.record(), rememberReading(entry, row, job, services)]),
  };
}

/** Parts come in a burst. Passed over with nothing to fall back on, all would be lost to a moment's outage. */
function isPartsLastChance(entry: Entry, { role, chain, originalBytes }: Assignment): boolean {
  return role === "part" && chain.slice(chain.indexOf(entry) + 1).every((later) => entryRefusal(later, originalBytes));
}

function mustSplit({ maxSeconds = Infinity }: Entry, { assignment, file }: JobRun): boolean {
  return (
    assignment.kind === "audio" && assignment.role !== "part" && (file.inspection?.durationSeconds ?? 0) > maxSeconds
  );
}
