import type { Context } from "../events/envelope.ts";
import type {
  AttachmentResult,
  InputRejected,
  MediaUnderstood,
  TranscriptEchoRequested,
} from "../events/message-events.ts";
import { isPassing } from "../failure.ts";
import { stableId } from "../ids.ts";
import { kindFacts } from "../kind.ts";
import { shownSessionKey } from "../message/find.ts";
import type { JobRow } from "../message/job-row.ts";
import type { UnsavedMessage } from "../message/lifecycle.ts";
import { Content, isManifest, type MessageRow, resultsFolder } from "../message/message-row.ts";
import { configFor } from "../message/options.ts";
import { messageOutcome } from "../message/outcome.ts";
import type { MessageServices } from "../message/services.ts";
import { tallyOf } from "../message/tally.ts";
import { unstash } from "../storage/results.ts";
import { strictJson } from "../text.ts";
import { type Verdict, verdictOf } from "../verdict.ts";
import { attachmentResults } from "./attachment-results.ts";
import { messageText } from "./body.ts";
import { fitEcho, fitUnderstood } from "./fit-event.ts";
import { earlierResultOf, keepBetter } from "./keep-better.ts";

// Finishing writes a run's events under keys that their content names, and gives the row that points to them. Whoever
// then wins the write of that row has fixed, for good, the bytes that every repeat publishes.

export function contentOf(message: UnsavedMessage, { results }: Pick<MessageServices, "results">): Promise<Content> {
  if (!message.content) throw new Error(`Message ${message.messageId} has not been started`);
  return unstash(results, message.content, Content);
}

/** A job that has not ended by now has missed the deadline. */
export async function finishUnderstood(
  message: UnsavedMessage,
  jobs: JobRow[],
  services: MessageServices,
): Promise<UnsavedMessage> {
  const [content, earlier] = await Promise.all([contentOf(message, services), earlierResultOf(message, services)]);
  return finishWith(message, { content, jobs, earlier }, services);
}

async function finishWith(
  message: UnsavedMessage,
  { content, jobs, earlier }: { content: Content; jobs: JobRow[]; earlier?: MediaUnderstood },
  services: MessageServices,
): Promise<UnsavedMessage> {
  const config = configFor(services.config, content);
  const found = await attachmentResults(message, content.attachments, jobs, { ...services, config });
  const attachments = earlier ? await keepBetter(found, earlier, services) : found;
  const facts = {
    ...heading(message, "Media Understood"),
    context: content.context,
    ...messageText(content.caption, attachments, content.selected),
    attachments,
  };
  const resultKey = keyFor(message, facts);
  const resultUri = services.results.uriOf(resultKey);
  const expiresAt = new Date(message.ttl * 1000).toISOString();
  const detail: MediaUnderstood = { ...facts, resultUri, expiresAt, truncated: false };
  await write(resultKey, detail, services);

  const fitted = fitUnderstood(detail, content);
  const key = fitted.truncated ? await write(keyFor(message, fitted), fitted, services) : resultKey;
  const owed = [...message.owed];
  const { echoTranscript, echoFormat } = services.config.media.audio;
  if (echoTranscript && detail.transcript) {
    const echo: TranscriptEchoRequested = fitEcho({
      ...heading(message, "Transcript Echo Requested"),
      context: content.context,
      text: echoText(echoFormat, detail.transcript),
      resultUri,
      truncated: false,
    });
    owed.push({ detailType: "Transcript Echo Requested", key: await write(keyFor(message, echo), echo, services) });
  }
  owed.push({ detailType: "Media Understood", key });
  // A retry needs the files that a manifest pinned or fetched. Without them a row stays within one write unit.
  const kept = isManifest(message.input) ? message.content : undefined;
  const isIncomplete = attachments.some(lacksSomething);
  const ending = {
    statusLine: detail.statusLine,
    outcome: messageOutcome(attachments),
    resultKey,
    owed,
    tally: tallyOf(message, jobs),
    incompleteSince: isIncomplete ? (message.incompleteSince ?? message.run) : undefined,
  };
  return {
    ...message,
    state: "understood",
    content: kept,
    jobGroups: undefined,
    openJobs: [],
    partReadAt: undefined,
    earlierResultKey: undefined,
    ...ending,
  };
}

/** A description that is only too long is not mended by keeping it, so a retry asks for it afresh. */
function lacksSomething({ kind, losses = [], outcome, reason }: AttachmentResult): boolean {
  const isDescribed = kind && kindFacts[kind].isDescribed;
  return losses.some(({ code }) => !isDescribed || code !== "cut") || outcome === "failed" || isPassing({ reason });
}

export interface Rejection {
  why: Verdict;
  /** Unset if the object could not be read. */
  context?: Context;
}

export async function finishRejected(
  message: UnsavedMessage,
  {
    why,
    context = {
      tenant: message.tenant,
      sessionKey: message.sessionKey && shownSessionKey(message.sessionKey),
      metadata: {},
    },
  }: Rejection,
  services: MessageServices,
): Promise<UnsavedMessage> {
  const earlier = await earlierResultOf(message, services);
  if (earlier?.attachments.some(({ outcome }) => outcome === "ok")) {
    return finishWith(message, { content: contentIn(earlier, why), jobs: [], earlier }, services);
  }
  const detail: InputRejected = { ...heading(message, "Input Rejected"), context, ...verdictOf(why) };
  const key = await write(keyFor(message, detail), detail, services);
  const owed = [...message.owed, { detailType: "Input Rejected", key }];
  const statusLine = `Rejected (${why.reason})`;
  return { ...message, state: "rejected", statusLine, outcome: messageOutcome(), resultKey: key, owed };
}

/** For a retry that could not begin, as when its upload has gone: the message as its last result shows it, unread. */
function contentIn({ context, commandBody, transcript, attachments }: MediaUnderstood, why: Verdict): Content {
  return {
    context,
    caption: commandBody === transcript ? undefined : commandBody,
    attachments: attachments.map(({ reason, message = "", ...file }) => ({
      ...file,
      origin: "path",
      verdict: verdictOf(reason ? { reason, message } : why),
    })),
    selected: attachments.flatMap(({ index, outcome }) => (outcome === "skipped" ? [] : index)),
  };
}

type Heading = Pick<MessageRow, "messageId" | "run" | "input"> & { schemaVersion: 1; eventId: string };

function heading({ messageId, run, input }: UnsavedMessage, detailType: string): Heading {
  return { schemaVersion: 1, eventId: stableId(messageId, run, detailType), messageId, run, input };
}

function keyFor({ messageId, ttl }: UnsavedMessage, detail: object): string {
  return `${resultsFolder(messageId)}/${stableId(detail, ttl)}.json`;
}

async function write(key: string, detail: object, { results }: MessageServices): Promise<string> {
  await results.put(key, strictJson(detail), "application/json");
  return key;
}

/** Fills `echoFormat`. The transcript goes in literally, whatever `$&` or `{transcript}` it holds. */
export function echoText(format: string, transcript: string): string {
  return format.replaceAll("{transcript}", () => transcript);
}
