import type { Attempt } from "../attempt.ts";
import { type Entry, entryRefusal } from "../chain/entry.ts";
import { Failure, orFailure } from "../failure.ts";
import type { Loss } from "../loss.ts";
import { type Ending, endingWith, type JobRow } from "../message/job-row.ts";
import { budgetRefusal } from "../usage/budget.ts";
import type { Charge } from "../usage/ledger.ts";
import { outcomeOf, type Verdict, verdictOf } from "../verdict.ts";
import { priced } from "./charges.ts";
import { splitIfNeeded } from "./children.ts";
import { isFileFault, type JobRun } from "./job-file.ts";
import { keptReading } from "./kept-reading.ts";
import { watchOutage } from "./outages.ts";
import { defiesOutage } from "./retry.ts";
import { memoKeyOf, recallReading, rememberReading } from "./reuse.ts";
import type { WorkerServices } from "./services.ts";

const perhapsRefused: Loss = {
  code: "doubtful",
  message: "These words may be the transcriber's refusal, and not what was said.",
  advice: "Add a speech model to the chain, which would tell.",
};

/** What came of one entry. With no ending, the chain goes on. */
export interface Step {
  attempt?: Attempt;
  ending?: Ending;
  charge?: Charge;
  /** Notes to take once the step is stored, so that they never stand between a vendor's reply and our write. */
  afterwards?: (job: JobRow) => Promise<unknown>;
}

export async function tryEntry(entry: Entry, job: JobRun, services: WorkerServices): Promise<Step> {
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
  const watch = await watchOutage(entry, services);
  const isCalledAnyway =
    defiesOutage(assignment, lease.row, model, services) || isPartsLastChance(entry, job, services);
  const heldBack = watch.pause ?? (isCalledAnyway ? undefined : watch.outage);
  // A job that only waits need not fetch its file again.
  if (heldBack && lease.row.retry) return { attempt: passOver(heldBack) };
  const recalled = await orFailure(recallReading(entry, job, services));
  if (recalled instanceof Failure) return { ending: { verdict: verdictOf(recalled) } };
  if (recalled) return recalled;
  if (heldBack) return { attempt: passOver(heldBack) };

  const inspection = await orFailure(file.inspect());
  if (isFileFault(inspection)) return { ending: { verdict: verdictOf(inspection) } };
  if (inspection instanceof Failure) return { attempt: passOver(inspection) };
  const overBudget = entry.isPaid && (await budgetRefusal(assignment.context.tenant, entry.price, services));
  if (overBudget) return { attempt: passOver(overBudget) };
  const parts = await orFailure(splitIfNeeded(entry, job, services));
  if (parts) return parts instanceof Failure ? { attempt: passOver(parts) } : { ending: parts };

  using _turn = await services.takeTurn?.(entry);
  await lease.confirm();
  const startedAt = services.now();
  const result = await orFailure((await file.media()).read(entry, assignment.facts, watch.onPause));
  const durationMs = services.now() - startedAt;
  const made = (attempt: Attempt): Step => priced(attempt, entry, job, services.now());
  if (result instanceof Failure) {
    const attempt = { ...passOver(result, durationMs), model: result.model ?? model, usage: result.usage };
    return { ...made(attempt), afterwards: () => watch.record(result) };
  }
  const { usage, mayBeRefusal, ...reading } = keptReading(result, entry, job, services.config);
  if (mayBeRefusal && !isLastUsable(entry, job)) {
    const refusal = { reason: "contentPolicy", message: `The model seems to have refused: ${reading.text}` };
    return { ...made({ ...passOver(refusal, durationMs), usage: usage ?? {} }), afterwards: () => watch.record() };
  }
  if (mayBeRefusal) reading.losses = [...(reading.losses ?? []), perhapsRefused];
  return {
    ...made({ model: reading.model ?? model, outcome: "ok", durationMs, usage }),
    ending: {
      ...(await endingWith(reading, assignment.message.messageId, services.results)),
      memoKey: mayBeRefusal ? undefined : await memoKeyOf(entry, job, services),
    },
    afterwards: (row) => Promise.all([watch.record(), rememberReading(entry, row, services)]),
  };
}

/** Parts come in a burst. With one pass and nothing to fall back on, all would be lost to a moment's outage. */
function isPartsLastChance(entry: Entry, job: JobRun, { config }: WorkerServices): boolean {
  return job.assignment.role === "part" && isLastUsable(entry, job) && config.media.retryForSeconds === 0;
}

function isLastUsable(entry: Entry, { assignment: { chain, originalBytes } }: JobRun): boolean {
  return chain.slice(chain.indexOf(entry) + 1).every((later) => entryRefusal(later, originalBytes));
}
