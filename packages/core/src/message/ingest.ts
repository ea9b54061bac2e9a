import { Failure, orFailure } from "../failure.ts";
import { messageIdOf } from "../ids.ts";
import { unstash } from "../storage/results.ts";
import type { Verdict } from "../verdict.ts";
import { storedAttachment } from "./attachments.ts";
import type { Inbox, IngestServices } from "./inbox.ts";
import { type MessageDraft, newMessage } from "./lifecycle.ts";
import { type Arrival, Content, isManifest, type MessageRow } from "./message-row.ts";
import type { UnplannedContent } from "./plan.ts";
import { readManifest } from "./read-manifest.ts";
import type { MessageServices } from "./services.ts";
import { rejectMessage, resendJobs, startMessage } from "./start.ts";
import { parseUploadMetadata } from "./upload-metadata.ts";

const lateFileMs = 60_000;

type ArrivalServices = MessageServices & { inbox: Pick<Inbox, "bucket" | "uriOf"> };

/** Turns an object in the inbox into a message. Safe to repeat: a repeat sends again only what is unfinished. */
export async function ingest(arrival: Arrival, services: IngestServices): Promise<void> {
  const { message, known } = await findMessage(arrival, services);
  if (known && known.state !== "queued") return resendJobs(known, services);

  const waitingSince = arrival.waitingSince ?? new Date(services.now()).toISOString();
  const waitedMs = services.now() - Date.parse(waitingSince);
  const content = await orFailure(readContent(message, waitedMs < lateFileMs, services));
  if (content instanceof Failure) return rejectMessage(message, known, content, services);
  if (content) return startMessage(message, known, content, services);
  await services.queues.sendArrival({ ...arrival, waitingSince }, waitedMs < 5_000 ? 1 : 5);
}

/** Ends an arrival that ingest could not deal with, unless it got as far as starting the message. */
export async function abandonArrival(arrival: Arrival, why: Verdict, services: ArrivalServices): Promise<void> {
  const { message, known } = await findMessage(arrival, services);
  if (known && known.state !== "queued") return resendJobs(known, services);
  await rejectMessage(message, known, why, services);
}

async function findMessage(
  { key, versionId }: Arrival,
  services: ArrivalServices,
): Promise<{ message: MessageDraft; known: MessageRow | undefined }> {
  const messageId = messageIdOf(services.inbox.bucket, key, versionId);
  const known = await services.messages.get(messageId);
  const input = { uri: services.inbox.uriOf(key), key, versionId };
  return { message: known ?? newMessage(messageId, input, services), known };
}

async function readContent(
  { messageId, input, content }: MessageDraft,
  mayWait: boolean,
  services: IngestServices,
): Promise<UnplannedContent | undefined> {
  const file = await services.inbox.open(input.key, input.versionId);
  // For a while after a bucket is first versioned, S3 may deny that a new object exists.
  if (!file && mayWait) return undefined;
  if (!file) throw new Failure("notFound", "This version of the object was deleted before it could be read.");
  if (isManifest(input)) {
    const earlier = content ? (await unstash(services.results, content, Content)).attachments : [];
    return readManifest(file, { messageId, earlier, mayWait }, services);
  }
  return { ...parseUploadMetadata(file.metadata), attachments: [await storedAttachment({ index: 0 }, file, services)] };
}
