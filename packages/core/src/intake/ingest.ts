import type { Context } from "../events/envelope.ts";
import type { Input } from "../events/message-events.ts";
import { Failure, orFailure } from "../failure.ts";
import { messageIdOf } from "../ids.ts";
import { type MessageDraft, newMessage } from "../message/lifecycle.ts";
import { type Arrival, Content, isManifest, type MessageRow } from "../message/message-row.ts";
import { ownerKeyOf } from "../queue/fairness.ts";
import { unstash } from "../storage/results.ts";
import type { Verdict } from "../verdict.ts";
import { storedAttachment } from "./attachments.ts";
import { isRepeat, keyedIdOf, noteRepeat } from "./identity.ts";
import type { IngestServices, StoredFile } from "./inbox.ts";
import { manifestBytes } from "./manifest.ts";
import { lateFileMs } from "./pin-version.ts";
import type { UnplannedContent } from "./plan.ts";
import { eraseFetchedUrls } from "./private-urls.ts";
import { type Holdup, readManifest } from "./read-manifest.ts";
import { salvageContext } from "./salvage-context.ts";
import { rejectMessage, resendJobs, startMessage } from "./start.ts";
import { parseUploadMetadata, uploadContext } from "./upload-metadata.ts";

type ArrivalServices = Omit<IngestServices, "classify">;

/** Turns an object in the inbox into a message. A redelivery sends again only what is unfinished. */
export async function ingest(arrival: Arrival, services: IngestServices): Promise<void> {
  const file = await services.inbox.open(arrival.key, arrival.versionId);
  const found = await findMessage(arrival, file, services);
  const { message, known, input } = found;
  const { messageId } = message;
  if (known && isRepeat(input, known)) return noteRepeat(known, input, services);
  await takeArrival(arrival, file, found, services);
  // Its twin may have been taken at the same time, and won.
  const winner = found.isKeyed && !known && (await services.messages.get(messageId));
  if (winner && isRepeat(input, winner)) await noteRepeat(winner, input, services);
  // On a redelivery too, since the first delivery may have died just here.
  if (file && services.download && isManifest(input)) await eraseFetchedUrls(messageId, file, services);
}

interface Found {
  input: Input;
  message: MessageDraft;
  known: MessageRow | undefined;
  isKeyed: boolean;
}

async function takeArrival(
  arrival: Arrival,
  file: StoredFile | undefined,
  { message, known }: Found,
  services: IngestServices,
): Promise<void> {
  if (known && known.state !== "queued") return resendJobs(known, services);

  const waitingSince = arrival.waitingSince ?? new Date(services.now()).toISOString();
  const waitedMs = services.now() - Date.parse(waitingSince);
  const content = await orFailure(readContent(message, file, waitedMs < lateFileMs, services));
  if (content === "needsDownloads") {
    const group = ownerKeyOf((await contextOf(message, file)) ?? {});
    return services.queues.sendDownload({ ...arrival, waitingSince }, group);
  }
  if (content === "lateFile")
    return services.queues.sendArrival({ ...arrival, waitingSince }, waitedMs < 5_000 ? 1 : 5);
  if (!(content instanceof Failure)) return startMessage(message, known, content, services);
  await rejectMessage(message, known, { why: content, context: await contextOf(message, file) }, services);
}

/** Ends an arrival that ingest could not deal with, unless it got as far as starting the message. */
export async function abandonArrival(arrival: Arrival, why: Verdict, services: ArrivalServices): Promise<void> {
  // Reading the object may be the very thing that keeps failing.
  const file = await services.inbox.open(arrival.key, arrival.versionId).catch(() => undefined);
  const { message, known, input } = await findMessage(arrival, file, services).catch(() =>
    findMessage(arrival, undefined, services),
  );
  if (known && isRepeat(input, known)) return noteRepeat(known, input, services);
  if (known && known.state !== "queued") return resendJobs(known, services);
  await rejectMessage(message, known, { why, context: await contextOf(message, file) }, services);
}

async function findMessage(arrival: Arrival, file: StoredFile | undefined, services: ArrivalServices): Promise<Found> {
  const { key, versionId } = arrival;
  const { inbox, messages } = services;
  const keyedId = file && (await keyedIdOf(arrival, file, inbox.bucket));
  const messageId = arrival.messageId ?? keyedId ?? messageIdOf(inbox.bucket, key, versionId);
  const known = await messages.get(messageId);
  const input = { uri: inbox.uriOf(key), key, versionId };
  return { input, message: known ?? newMessage(messageId, input, services), known, isKeyed: keyedId !== undefined };
}

async function readContent(
  message: MessageDraft,
  file: StoredFile | undefined,
  mayWait: boolean,
  services: IngestServices,
): Promise<UnplannedContent | Holdup> {
  // For a while after a bucket is first versioned, S3 may deny that a new object exists.
  if (!file && mayWait) return "lateFile";
  if (!file) throw new Failure("notFound", "This version of the object was deleted before it could be read.");
  if (isManifest(message.input)) {
    const earlier = message.content ? (await unstash(services.results, message.content, Content)).attachments : [];
    return readManifest(file, { message, earlier, mayWait }, services);
  }
  return { ...parseUploadMetadata(file.metadata), attachments: [await storedAttachment({ index: 0 }, file, services)] };
}

async function contextOf({ input }: MessageDraft, file: StoredFile | undefined): Promise<Context | undefined> {
  if (!file) return undefined;
  if (!isManifest(input)) return uploadContext(file.metadata);
  return manifestBytes(file).then(salvageContext, () => undefined);
}
