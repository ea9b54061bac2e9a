import type { JobRow } from "../message/job-row.ts";
import { type Job, jobsOf } from "../message/jobs.ts";
import { isOverdue } from "../message/lifecycle.ts";
import type { MessageRow } from "../message/message-row.ts";
import { configFor } from "../message/options.ts";
import type { JobTicket, MessageServices } from "../message/services.ts";
import { groupOf } from "../queue/fairness.ts";
import { freeSlot } from "../queue/slots.ts";
import { contentOf } from "../result/finish.ts";
import { Lease, LeaseLost } from "../storage/lease.ts";
import { errorFacts } from "../telemetry.ts";
import { crashedVerdict } from "../verdict.ts";
import { advanceMessage, closeOverdue } from "./advance.ts";
import { assignmentOf } from "./assignment.ts";
import { settleCharge, settleLateCharge } from "./charges.ts";
import { claimJob, type LeaseServices, secondsUntilFree } from "./claim.ts";
import { JobFile } from "./job-file.ts";
import { runChain } from "./run-chain.ts";
import type { ChargeServices, Delivery, WorkerServices } from "./services.ts";

/** The queue waits a little longer than the lease, so that after a crash the job is free when it comes round. */
const hideMarginSeconds = 5;

/** Takes a job as far as this delivery's time allows. Safe to repeat, and to run twice at once. */
export function runJob(key: Ticket, delivery: Delivery, services: WorkerServices): Promise<void> {
  return withLease(key, services, async (message, job, lease) => {
    await using _renewal = lease.keepAlive(
      (error) =>
        services.telemetry.warn("A lease was not renewed", {
          messageId: key.messageId,
          jobId: key.jobId,
          ...errorFacts(error),
        }),
      () => delivery.hide(services.leaseSeconds + hideMarginSeconds),
    );
    const content = await contentOf(message, services);
    const forMessage = { ...services, config: configFor(services.config, content) };
    const assignment = await assignmentOf(message, content, job, forMessage);
    const signal = delivery.recalled ? AbortSignal.any([lease.signal, delivery.recalled]) : lease.signal;
    await using file = new JobFile(assignment, delivery.endsAt, signal, forMessage);
    return await runChain({ assignment, file, lease, endsAt: delivery.endsAt }, forMessage);
  });
}

/** Ends a job that its queue has given up on. */
export function abandonJob(key: Ticket, services: JobServices): Promise<void> {
  return withLease(key, services, (_message, _job, lease) =>
    lease.save({ state: "ended", lease: undefined, verdict: crashedVerdict }),
  );
}

type JobServices = MessageServices & LeaseServices & ChargeServices;
type Ticket = Omit<JobTicket, "formatVersion">;
type Work = (message: MessageRow, job: Job, lease: Lease<JobRow>) => Promise<JobRow>;

async function withLease(ticket: Ticket, services: JobServices, work: Work): Promise<void> {
  const { messageId, jobId, owner } = ticket;
  const message = await services.messages.get(messageId);
  // A job of an earlier run is not among them.
  const job = message?.state === "running" && jobsOf(message).get(jobId);
  if (!job) await settleLateCharge({ messageId, jobId }, services);
  const againIn = job ? await workOn(message, job, services, work) : undefined;
  if (job && againIn !== undefined) {
    await services.queues.sendJobs(messageId, [{ ...job, owner, group: groupOf(message, job) }], againIn);
  } else if (owner) await freeSlot(owner, ticket, services);
}

/** Gives the seconds after which the job must come round again, unless it is over. */
async function workOn(message: MessageRow, job: Job, services: JobServices, work: Work): Promise<number | undefined> {
  const { messageId } = message;
  const { jobId } = job;
  if (isOverdue(message, services)) {
    await settleLateCharge({ messageId, jobId }, services);
    return void (await closeOverdue(message, services));
  }
  try {
    const claim = await claimJob(message, jobId, services);
    const settled = settleCharge(claim instanceof Lease ? claim.row : claim, services);
    const row = await (claim instanceof Lease
      ? settled.then(() => work(message, job, claim)).catch((error) => letGo(claim, error))
      : settled.then(() => claim));
    if (row.state === "ended") return void (await advanceMessage(message, job, row, services));
    // The job waits, is out of time here, or is with another worker, who may yet die.
    return secondsUntilFree(row, services.now());
  } catch (error) {
    if (!(error instanceof LeaseLost)) throw error;
    // Erasing a message takes its leases too.
    if ((await services.messages.get(messageId))?.erasedAt) return undefined;
    services.telemetry.info("The job is no longer this worker's", { messageId, jobId });
    return services.leaseSeconds;
  }
}

/** Were the lease kept, the redelivery would be deferred as a new message, and never count towards a dead letter. */
async function letGo(lease: Lease<JobRow>, error: unknown): Promise<never> {
  await lease.save({ lease: undefined }).catch(() => {});
  throw error;
}
