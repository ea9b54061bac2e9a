import * as z from "zod";
import { MessageOutcome, MessageState } from "../api/message-operations.ts";
import { withEarlier } from "../earlier.ts";
import { Context } from "../events/envelope.ts";
import { Input } from "../events/message-events.ts";
import { Location } from "../files.ts";
import { Kind, withKind } from "../kind.ts";
import { dueAttributes } from "../storage/due.ts";
import { Stash } from "../storage/results.ts";
import { storedRow } from "../storage/table.ts";
import { Verdict } from "../verdict.ts";
import { JobGroup } from "./jobs.ts";
import { MessageOptions, SpeechOnly } from "./options.ts";

export const Attachment = z.object({
  index: z.number(),
  origin: z.enum(["path", "url"]),
  /** As events show it: a URL has lost its credentials. */
  uri: z.string(),
  /** As the sender gave it, on one line. */
  filename: z.string().optional(),
  /** Unset if the file could not be had. */
  location: Location.optional(),
  contentType: z.string().optional(),
  bytes: z.number().optional(),
  kind: Kind.optional(),
  /** It is past the number that vendors and programs get, so only our engines read it. */
  isForEngines: z.boolean().optional(),
  /** Why no job reads it. */
  verdict: Verdict.optional(),
});
export type Attachment = z.infer<typeof Attachment>;

/** What a message says and carries. */
export const Content = z.object({
  caption: z.string().optional(),
  context: Context,
  activeModel: z.string().optional(),
  options: MessageOptions.optional(),
  speechOnly: SpeechOnly.optional(),
  attachments: z.array(withEarlier(Attachment, withKind)),
  /** The indexes of the chosen attachments, in the order of their outputs. */
  selected: z.array(z.number()),
});
export type Content = z.infer<typeof Content>;

/** An event that is written down and not yet known to be on the bus. */
const OwedEvent = z.object({ detailType: z.string(), key: z.string() });

export const MessageRow = z.object({
  ...storedRow,
  ...dueAttributes,
  messageId: z.string(),
  /** Its keys in the indexes that list all messages, and its tenant's, by age. */
  recent: z.string().optional(),
  tenantShard: z.string().optional(),
  createdAt: z.string(),
  input: Input,
  tenant: z.string().optional(),
  sessionKey: z.string().optional(),
  state: MessageState,
  run: z.number(),
  /** When this run began. Its deadline counts from here. */
  startedAt: z.string(),
  /** The request that began this run, so that a repeat of it begins no other. */
  retryRequestId: z.string().optional(),
  content: Stash.optional(),
  /** It came with a password for its documents, which is kept apart. */
  hasPassword: z.boolean().optional(),
  /** What each job of a running message is. */
  jobGroups: z.array(JobGroup).optional(),
  openJobs: z.array(z.string()),
  jobCount: z.number(),
  /** When a part was last read. Others that have failed keep trying for as long as that moves on. */
  partReadAt: z.number().optional(),
  /** Every run from this one on has ended with something missing. The next keeps what they did read. */
  incompleteSince: z.number().optional(),
  statusLine: z.string().optional(),
  /** Earlier releases did not store it. */
  outcome: MessageOutcome.optional(),
  resultKey: z.string().optional(),
  /** During a retry, the result of the run before. What the retry reads worse is taken from there. */
  earlierResultKey: z.string().optional(),
  owed: z.array(OwedEvent),
  /** From then on the message counts as gone, and its state lets nothing work on it. */
  erasedAt: z.number().optional(),
  /** Set until all of it has been removed. `files` are its versions in the inbox. */
  erasing: z.object({ files: Stash.optional() }).optional(),
  /** Set on a blank row that only leads to the message with this id. */
  sameAs: z.string().optional(),
  /** Whether usage has it yet. The outbox counts it, ahead of its events. */
  tally: z.enum(["owed", "counted"]).optional(),
});
export type MessageRow = z.infer<typeof MessageRow>;

export function isActive({ state }: Pick<MessageRow, "state">): boolean {
  return state === "queued" || state === "running";
}

/** Where everything that a message keeps is stored. */
export function resultsFolder(messageId: string): string {
  return `results/${messageId}`;
}

/** An object in the inbox that is a message. It travels on the uploads queue when we send it there ourselves. */
export const Arrival = z.object({
  formatVersion: z.literal(1),
  key: z.string(),
  versionId: z.string().optional(),
  /** Set for a message that has begun, since an id that comes from an idempotency key is in the object alone. */
  messageId: z.string().optional(),
  /** Set once ingest has begun to wait for the object, or for a manifest's files. */
  waitingSince: z.string().optional(),
});
export type Arrival = z.infer<typeof Arrival>;

/** What ingest needs to take a message up again. */
export function arrivalOf({ messageId, input: { key, versionId } }: MessageRow): Arrival {
  return { formatVersion: 1, key, versionId, messageId };
}

export function isManifest({ key }: Pick<Input, "key">): boolean {
  return key.startsWith("messages/");
}
