import type { Context } from "../events/envelope.ts";
import type { Input } from "../events/message-events.ts";
import { storedSessionKey } from "../message/find.ts";
import { attachmentJobId, type JobGroup } from "../message/jobs.ts";
import { newMessage, type RowServices, type UnsavedMessage, updateMessage } from "../message/lifecycle.ts";
import { type MessageRow, resultsFolder } from "../message/message-row.ts";
import { keepPassword, splitPassword } from "../message/password.ts";
import type { MessageServices } from "../message/services.ts";
import { queueJobs } from "../queue/fairness.ts";
import { runnableJobs } from "../queue/schedule.ts";
import { finishRejected, finishUnderstood, type Rejection } from "../result/finish.ts";
import { stash } from "../storage/results.ts";
import { isRepeat } from "./identity.ts";
import { planContent, type UnplannedContent } from "./plan.ts";

/** Makes a message known ahead of ingest, for a sender who will ask after it at once. A twin may have got there first. */
export async function expectMessage(
  messageId: string,
  input: Input,
  context: Context,
  services: RowServices,
): Promise<UnsavedMessage> {
  const queued = { ...newMessage(messageId, input, services), ...ownerOf(context) };
  return (await updateMessage(messageId, undefined, (row) => (row ? undefined : queued), services)).before ?? queued;
}

/** Writes down a message's jobs and then queues them. A message with nothing to read is finished at once. */
export async function startMessage(
  message: UnsavedMessage,
  known: MessageRow | undefined,
  unplanned: UnplannedContent,
  services: MessageServices,
): Promise<void> {
  const [content, password] = splitPassword(planContent(unplanned, services.config));
  if (password) await keepPassword(message.messageId, password, services.results);
  const jobGroups = content.attachments.flatMap(({ index, kind, verdict }): JobGroup[] =>
    kind && !verdict ? [{ role: "attachment", kind, index, jobIds: [attachmentJobId(message.run, kind, index)] }] : [],
  );
  const openJobs = jobGroups.flatMap(({ jobIds }) => jobIds);
  const started = {
    state: "running",
    ...ownerOf(content.context),
    content: await stash(services.results, resultsFolder(message.messageId), content),
    ...(password && { hasPassword: true }),
    jobGroups,
    openJobs,
    jobCount: openJobs.length,
  } as const;
  const row = await leaveQueue(message, known, services, (queued) =>
    openJobs.length > 0 ? { ...queued, ...started } : finishUnderstood({ ...queued, ...started }, [], services),
  );
  if (row) await resendJobs(row, services);
}

export async function rejectMessage(
  message: UnsavedMessage,
  known: MessageRow | undefined,
  rejection: Rejection,
  services: MessageServices,
): Promise<void> {
  await leaveQueue(message, known, services, (queued) =>
    finishRejected({ ...queued, ...(rejection.context && ownerOf(rejection.context)) }, rejection, services),
  );
}

function ownerOf({ tenant, sessionKey }: Context): Pick<MessageRow, "tenant" | "sessionKey"> {
  return { tenant, sessionKey: sessionKey ? storedSessionKey(sessionKey) : undefined };
}

/** Queues whatever may run now. A job that is already queued or running comes to no harm by it. */
export async function resendJobs(message: MessageRow, services: MessageServices): Promise<void> {
  await queueJobs(message, runnableJobs(message, services.config.media.concurrency), services);
}

function isQueuedAs({ run, input }: UnsavedMessage, row: MessageRow): boolean {
  return row.state === "queued" && row.run === run && !isRepeat(input, row);
}

/** Of several deliveries of one run, only the first gets to make the change. */
async function leaveQueue(
  message: UnsavedMessage,
  known: MessageRow | undefined,
  services: MessageServices,
  change: (queued: UnsavedMessage) => UnsavedMessage | Promise<UnsavedMessage>,
): Promise<MessageRow | undefined> {
  const { before, after } = await updateMessage(
    message.messageId,
    known,
    (row) => (!row || isQueuedAs(message, row) ? change(row ?? message) : undefined),
    services,
  );
  if (after) services.telemetry.info("Message accepted", { messageId: after.messageId, state: after.state });
  return after ?? before;
}
