import type { Entry } from "../chain/entry.ts";
import { chainOf } from "../chain/resolve.ts";
import type { Context } from "../events/envelope.ts";
import type { Location } from "../files.ts";
import { sheetInWords } from "../frame-sheet.ts";
import { kindFacts } from "../kind.ts";
import { type Child, type JobRow, workKey } from "../message/job-row.ts";
import { childJobId, type Job, jobsOf } from "../message/jobs.ts";
import type { Content, MessageRow } from "../message/message-row.ts";
import type { PageRange } from "../reading.ts";
import { followsLanguage, framesEntry, ocrEntry, pagesEntry } from "./child-entries.ts";
import type { KnownVoice, MessageFacts } from "./reader.ts";
import type { WorkerServices } from "./services.ts";

/** All that a job needs to know: which file to read, and with what. */
export interface Assignment extends Job {
  message: MessageRow;
  file: { location: Location; contentType: string; bytes: number; breaks?: number[] };
  /** What `maxBytes` is judged on. For a part it is the size of the whole recording. */
  originalBytes: number;
  chain: Entry[];
  /** Where in the chain to begin. A part leaves out the entries that its recording has been through. */
  firstEntry: number;
  /** Set for a part of a document. */
  pages?: PageRange;
  context: Context;
  activeModel?: string;
  isForEngines?: boolean;
  /** Its chain has been cut down to our engines, as that of its parts must be. */
  isEnginesOnly?: boolean;
  facts: MessageFacts;
  knownVoices: (Omit<KnownVoice, "path"> & { location: Location })[];
}

export async function assignmentOf(
  message: MessageRow,
  content: Content,
  job: Job,
  services: WorkerServices,
): Promise<Assignment> {
  const { jobId, kind, parentId } = job;
  const recording = job.role === "speakers" && jobsOf(message).get(parentId ?? "");
  if (recording) return { ...(await assignmentOf(message, content, recording, services)), ...job };

  const { attachments, caption, context, activeModel, speechOnly } = content;
  const attachment = attachments[job.index];
  if (!attachment?.location) throw new Error(`Job ${jobId} of message ${message.messageId} has no attachment`);
  const { index, uri, location, contentType = "", bytes = 0, isForEngines } = attachment;
  const { sessionKey, channel, chatType } = context;
  const whole: Assignment = {
    ...job,
    message,
    file: { location, contentType, bytes },
    originalBytes: bytes,
    chain: chainOf(kind, { activeModel, isForEngines }, services.config, await services.reader.environment()),
    firstEntry: 0,
    context,
    activeModel,
    isForEngines,
    facts: { attachmentIndex: index, uri, caption, sessionKey, channel, chatType },
    knownVoices: (speechOnly ? attachments.slice(1) : []).flatMap(
      ({ location, filename = "", contentType = "", bytes = 0 }) =>
        location ? { location, name: filename, contentType, bytes } : [],
    ),
  };
  const inner = innerFileOf(job, message);
  const own = inner ? await innerAssignment(whole, inner, services) : whole;
  return parentId && job.role !== "file" && job.role !== "contents" ? childAssignment(own, services) : own;
}

/** The job for a file inside the attachment, if this is one or works for one. */
function innerFileOf(job: Job, message: MessageRow): Job | undefined {
  const jobs = jobsOf(message);
  let above: Job | undefined = job;
  while (above && above.role !== "file") above = jobs.get(above.parentId ?? "");
  return above;
}

/** Such a file stands in for the attachment. One zip could run up any bill, so only our engines get it. */
async function innerAssignment(whole: Assignment, inner: Job, services: WorkerServices): Promise<Assignment> {
  const { messageId } = whole.message;
  const { contentType, bytes } = (await lineageOf(inner, messageId, services)).child;
  const location = { uri: services.results.uriOf(workKey(messageId, inner.jobId)) };
  const chain = whole.chain.filter(({ type }) => type === "engine");
  return { ...whole, file: { location, contentType, bytes }, originalBytes: bytes, chain, isForEngines: true };
}

async function lineageOf(
  { jobId, parentId = "" }: Job,
  messageId: string,
  { jobs }: WorkerServices,
): Promise<{ parent: JobRow; child: Child }> {
  const parent = await jobs.get({ messageId, jobId: parentId });
  const child = parent?.children?.find(({ name }) => childJobId(parentId, name) === jobId);
  if (!parent || !child) throw new Error(`Job ${jobId} of message ${messageId} has no parent`);
  return { parent, child };
}

async function childAssignment(whole: Assignment, services: WorkerServices): Promise<Assignment> {
  const { jobId, afterId, role } = whole;
  const { messageId } = whole.message;
  const { parent, child } = await lineageOf(whole, messageId, services);
  if (role === "print") {
    const entry = ocrEntry(services.config, await services.reader.environment());
    const kind = whole.attachmentKind;
    const least = kind === "video" ? kindFacts.video.defaults.timeoutSeconds : 0;
    const timeoutSeconds = Math.max(entry?.timeoutSeconds ?? 0, least);
    return { ...whole, chain: entry ? [{ ...entry, kind, maxBytes: Infinity, timeoutSeconds }] : [] };
  }

  const { contentType, bytes, breaks, sheet, pages, isEnginesOnly } = child;
  const firstEntry = parent.splitAt ?? parent.attempts.length;
  if (pages) return { ...whole, pages, firstEntry, chain: whole.chain.map((entry) => pagesEntry(entry, pages)) };

  const file = { location: { uri: services.results.uriOf(workKey(messageId, jobId)) }, contentType, bytes, breaks };
  const { prompt = "Describe the video.", language } = services.config.media.video;
  if (role === "frames") {
    const layout = sheet ? sheetInWords(sheet) : child.layout;
    const hasScreens = parent.children?.some((sibling) => sibling.role === "print") ?? false;
    const chain = whole.chain.map((entry) => framesEntry(entry, `${layout} ${prompt}`, sheet, hasScreens));
    return { ...whole, file, originalBytes: bytes, chain };
  }
  const videoLanguage = whole.attachmentKind === "video" ? language : undefined;
  const chain = whole.chain
    .filter(({ type }) => !isEnginesOnly || type === "engine")
    .map((entry) => ({ ...entry, language: videoLanguage ?? entry.language }));
  if (role === "sound") return { ...whole, file, originalBytes: bytes, chain, isEnginesOnly };

  const firstPart = afterId ? await services.jobs.get({ messageId, jobId: afterId }) : undefined;
  return {
    ...whole,
    file,
    originalBytes: parent.bytes ?? bytes,
    chain: chain.map((entry) =>
      followsLanguage(entry) ? entry : { ...entry, language: entry.language ?? firstPart?.language },
    ),
    firstEntry,
  };
}
