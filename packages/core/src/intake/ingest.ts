import type { Input } from "../events/message-events.ts";
import { Failure, orFailure } from "../failure.ts";
import { messageIdOf } from "../ids.ts";
import { newMessage, type UnsavedMessage } from "../message/lifecycle.ts";
import { type Arrival, Content, isManifest, type MessageRow } from "../message/message-row.ts";
import { ownerKeyOf } from "../queue/fairness.ts";
import { unstash } from "../storage/results.ts";
import type { Verdict } from "../verdict.ts";
import { storedAttachment } from "./attachments.ts";
import { findKeyed, isRepeat, noteRepeat } from "./identity.ts";
import type { IngestServices } from "./inbox.ts";
import { lateFileMs } from "./pin-version.ts";
import type { UnplannedContent } from "./plan.ts";
import { eraseTakenPassword, withPasswordFetched } from "./private-password.ts";
import { eraseFetchedUrls } from "./private-urls.ts";
import { findAttachments, type Holdup } from "./read-manifest.ts";
import { readSent, type Sent } from "./sent.ts";
import { rejectMessage, resendJobs, startMessage } from "./start.ts";

type ArrivalServices = Omit<IngestServices, "classify">;

interface Found {
  /** Unset if the object is not there. */
  sent?: Sent;
  input: Input;
  message: UnsavedMessage;
  known: MessageRow | undefined;
  isKeyed: boolean;
}

/** Turns an object in the inbox into a message. A redelivery sends again only what is unfinished. */
export async function ingest(arrival: Arrival, services: IngestServices): Promise<void> {
  const found = await identify(arrival, await openSent(arrival, services), services);
  const { sent, message, known, input } = found;
  const { messageId } = message;
  const isAgain = known && isRepeat(input, known);
  await (isAgain ? noteRepeat(known, input, services) : takeArrival(arrival, found, services));
  await eraseTakenPassword({ messageId, input }, sent, services);
  if (isAgain) return;
  // Its twin may have been taken at the same time, and won.
  const winner = found.isKeyed && !known && (await services.messages.get(messageId));
  if (winner && isRepeat(input, winner)) await noteRepeat(winner, input, services);
  // On a redelivery too, since the first delivery may have died just here.
  if (sent && services.download) await eraseFetchedUrls(messageId, sent, services);
}

async function takeArrival(arrival: Arrival, found: Found, services: IngestServices): Promise<void> {
  const { sent, message, known } = found;
  if (known && known.state !== "queued") return resendJobs(known, services);

  const waitingSince = arrival.waitingSince ?? new Date(services.now()).toISOString();
  const waitedMs = services.now() - Date.parse(waitingSince);
  const content = await orFailure(readContent(found, waitedMs, services));
  if (content === "needsDownloads") {
    return services.queues.sendDownload({ ...arrival, waitingSince }, ownerKeyOf(sent?.context ?? {}));
  }
  if (content === "lateFile") {
    return services.queues.sendArrival({ ...arrival, waitingSince }, waitedMs < 5_000 ? 1 : 5);
  }
  if (!(content instanceof Failure)) return startMessage(message, known, content, services);
  await rejectMessage(message, known, { why: content, context: sent?.context }, services);
}

/** Ends an arrival that ingest could not deal with, unless it got as far as starting the message. */
export async function abandonArrival(arrival: Arrival, why: Verdict, services: ArrivalServices): Promise<void> {
  // Reading the object may be the very thing that keeps failing.
  const sent = await openSent(arrival, services).catch(() => undefined);
  const { message, known, input } = await identify(arrival, sent, services);
  if (known && isRepeat(input, known)) return noteRepeat(known, input, services);
  if (known && known.state !== "queued") return resendJobs(known, services);
  await rejectMessage(message, known, { why, context: sent?.context }, services);
}

async function openSent(arrival: Arrival, { inbox }: ArrivalServices): Promise<Sent | undefined> {
  const file = await inbox.open(arrival.key, arrival.versionId);
  return file && readSent(arrival, file);
}

/** An object that is refused has the id of its own key and version, and so does not use its idempotency key up. */
async function identify(arrival: Arrival, sent: Sent | undefined, services: ArrivalServices): Promise<Found> {
  const { key, versionId } = arrival;
  const { inbox, messages } = services;
  const manifest = arrival.messageId || sent?.manifest instanceof Failure ? undefined : sent?.manifest;
  const keyed = manifest && (await findKeyed(manifest, services));
  const messageId = arrival.messageId ?? keyed?.messageId ?? messageIdOf(inbox.bucket, key, versionId);
  const known = keyed ? keyed.known : await messages.get(messageId);
  const input = { uri: inbox.uriOf(key), key, versionId };
  return { sent, input, message: known ?? newMessage(messageId, input, services), known, isKeyed: Boolean(keyed) };
}

async function readContent(
  { sent, message }: Found,
  waitedMs: number,
  services: IngestServices,
): Promise<UnplannedContent | Holdup> {
  // For a while after a bucket is first versioned, S3 may deny that a new object exists.
  if (!sent && waitedMs < lateFileMs) return "lateFile";
  if (!sent) throw new Failure("notFound", "This version of the object was deleted before it could be read.");
  if (sent.manifest instanceof Failure) throw sent.manifest;
  const [file, manifest] = [sent.file, await withPasswordFetched(sent.manifest, services.inbox)];
  if (!isManifest(message.input))
    return { ...manifest, attachments: [await storedAttachment({ index: 0 }, file, services)] };
  const earlier = message.content ? (await unstash(services.results, message.content, Content)).attachments : [];
  return findAttachments(manifest, { file, message, earlier, waitedMs }, services);
}
