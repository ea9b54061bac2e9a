import { Failure, orFailure } from "../failure.ts";
import type { Child, Ending } from "../message/job-row.ts";
import { resultsFolder } from "../message/message-row.ts";
import { speechOf } from "../result/job-findings.ts";
import { spokenWordsOf } from "../result/join-recording.ts";
import { stash } from "../storage/results.ts";
import { verdictOf } from "../verdict.ts";
import type { JobRun } from "./job-file.ts";
import type { KnownVoice } from "./reader.ts";
import type { WorkerServices } from "./services.ts";

// One job hears a whole recording once its words are known. So numbers hold across parts, a vendor's answer is stored
// before this work can fail, and no voice print ever has to be.

/** That job, for a recording that has been read or split, unless a vendor has told all that there is to tell. */
export function speakersBeside(
  { hasSpeakers }: Ending,
  { assignment }: JobRun,
  { config }: WorkerServices,
): Child[] | undefined {
  const { kind, file, knownVoices } = assignment;
  const { speakers, localSpeakers } = config.media.audio;
  if (kind !== "audio" || !speakers || !localSpeakers || (hasSpeakers && knownVoices.length === 0)) return undefined;
  return [{ name: "speakers", role: "speakers", kind, contentType: file.contentType, bytes: file.bytes }];
}

export async function tellSpeakers(job: JobRun, services: WorkerServices): Promise<Ending> {
  const ending = await orFailure(listen(job, services));
  return ending instanceof Failure ? { verdict: verdictOf(ending) } : ending;
}

async function listen({ assignment, file }: JobRun, services: WorkerServices): Promise<Ending> {
  const { message, parentId = "", knownVoices } = assignment;
  const rows = new Map((await services.jobs.list(message.messageId, message.run)).map((row) => [row.jobId, row]));
  const parent = rows.get(parentId);
  const words = parent ? spokenWordsOf(await speechOf({ ...assignment, jobId: parentId }, parent, rows, services)) : [];
  if (words.length === 0) return {};

  await using copies = new AsyncDisposableStack();
  const known: KnownVoice[] = [];
  for (const { location, ...voice } of knownVoices) {
    known.push({ ...voice, path: copies.use(await services.copyToDisk(location)).path });
  }
  const told = await (await file.media()).tellSpeakers({
    words,
    known,
    count: services.config.media.audio.speakerCount,
  });
  return { speakers: await stash(services.results, resultsFolder(message.messageId), told) };
}
