import { type Entry, entryRefusal } from "../chain/entry.ts";
import { kindFacts } from "../kind.ts";
import type { Ending, JobRow } from "../message/job-row.ts";
import { isOverdue } from "../message/lifecycle.ts";
import { chainVerdict } from "../verdict.ts";
import { contentsBeside, unpackFiles } from "./contents.ts";
import { type JobRun, wrapUpMs } from "./job-file.ts";
import { afterAttempt, nextPass, placesLeft } from "./retry.ts";
import { carryOver } from "./reuse.ts";
import type { WorkerServices } from "./services.ts";
import { speakersBeside, tellSpeakers } from "./speakers.ts";
import { type Step, tryEntry } from "./try-entry.ts";
import { printBeside, soundBeside, splitVideo, withSound } from "./views.ts";

/** Tries entries in order, storing each attempt, until the job has ended or must go on in another delivery. */
export async function runChain(job: JobRun, services: WorkerServices): Promise<JobRow> {
  const { assignment, lease } = job;
  const { message, chain, kind } = assignment;
  if (assignment.role === "contents") return lease.save(endedWith(await unpackFiles(job, services), job));
  if (assignment.role === "speakers") return lease.save(endedWith(await tellSpeakers(job, services), job));
  const carried = lease.row.attempts.length === 0 && (await carryOver(job, services));
  const mayBeRead = carried || chain.some((entry) => !entryRefusal(entry, assignment.originalBytes));
  const sound = mayBeRead ? await soundBeside(job, services) : {};
  if (carried) {
    // An engine's attempt need not have its label, and the chain may have changed.
    const writer = chain.find(({ label }) => label === carried.attempt.model) ?? chain.at(-1);
    const ending = withSound(await withFollowUp(carried.ending, writer, job, services), sound, job);
    return lease.save({ attempts: [carried.attempt], ...endedWith(ending, job) });
  }

  const places = placesLeft(assignment, lease.row);
  for (const place of places) {
    const entry = chain[place];
    // A deployment may have shortened the chain since the job began.
    if (!entry) continue;
    // The first entry always runs: no other delivery would have more time for it.
    const fits = services.now() + entry.timeoutSeconds * 1000 + wrapUpMs < job.endsAt;
    if (place !== places[0] && (!fits || isOverdue(message, services))) return lease.save({ lease: undefined });
    const step = await tryEntry(entry, job, services);
    const ending = step.ending && withSound(await withFollowUp(step.ending, entry, job, services), sound, job);
    const row = await storeStep({ ...step, ending }, place, job, services);
    if (row.state === "ended") return row;
  }

  const views = kind === "video" ? await splitVideo(job, services) : undefined;
  const retry = views ? undefined : await nextPass(assignment, lease.row, services);
  if (retry) return lease.save({ retry, lease: undefined });
  return lease.save(endedWith({ verdict: chainVerdict(kind, lease.row.attempts), ...views }, job));
}

/** What is still to be done with a reading: its text is cut, and it gains the print, files or speakers that it lacks. */
async function withFollowUp(
  ending: Ending,
  writer: Entry | undefined,
  job: JobRun,
  services: WorkerServices,
): Promise<Ending> {
  // A part is cut only once it is joined.
  if (!writer || job.assignment.role === "part") return ending;
  if (!ending.reading && !ending.children) return ending;
  const beside = contentsBeside(ending, writer, job.assignment) ?? speakersBeside(ending, job, services);
  if (!ending.reading) return { ...ending, children: [...(ending.children ?? []), ...(beside ?? [])] };
  const { kind, maxChars, isMaxCharsDefault } = writer;
  const limits = kindFacts[kind].isDescribed && isMaxCharsDefault ? { maxDescriptionChars: maxChars } : { maxChars };
  return {
    ...ending,
    ...limits,
    children: beside ?? (ending.hasPrint ? undefined : await printBeside(job, services)),
  };
}

async function storeStep(
  step: Step,
  place: number,
  job: JobRun,
  { telemetry, ledger }: WorkerServices,
): Promise<JobRow> {
  const { attempt, ending, charge, afterwards } = step;
  const { message, jobId, kind } = job.assignment;
  const row = await job.lease
    .save({
      ...afterAttempt(job.lease.row, place, attempt),
      ...(ending && endedWith(ending, job)),
      ...(charge && { charge }),
    })
    // Also if the job has been taken over or erased meanwhile: the call was made all the same.
    .finally(() => charge && ledger.add(charge));
  if (attempt) telemetry.attempt(kind, attempt, { messageId: message.messageId, jobId });
  await afterwards?.(row);
  return row;
}

function endedWith(ending: Ending, { assignment, file }: JobRun): Partial<JobRow> {
  const { durationSeconds, losses } = file.inspection ?? {};
  const known = { bytes: assignment.file.bytes, sha256: assignment.parentId && file.sha256 };
  return { durationSeconds, losses, ...ending, ...known, state: "ended", lease: undefined, retry: undefined };
}
