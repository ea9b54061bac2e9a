import { type Kind, kindFacts } from "../kind.ts";
import { type Child, type JobRow, Listing } from "../message/job-row.ts";
import { childJobId, type Job } from "../message/jobs.ts";
import type { MessageServices } from "../message/services.ts";
import { type Reading, StoredReading } from "../reading.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { unstash } from "../storage/results.ts";
import { deadlineVerdict } from "../verdict.ts";
import { type Finding, remarksOf } from "./finding.ts";
import { type FoundFiles, joinFiles } from "./join-files.ts";
import { joinPages } from "./join-pages.ts";
import { joinParts } from "./join-parts.ts";
import { joinViews } from "./join-views.ts";
import { passagesOf, within } from "./passages.ts";
import { joinSpeech, withSpeakers } from "./speakers.ts";

type Place = Pick<Job, "jobId" | "kind" | "attachmentKind">;
type Services = Pick<MessageServices, "results" | "config">;

/** Read only when a message is finished, so a job that has not ended has missed the deadline. */
export async function findingOf(job: Place, rows: ReadonlyMap<string, JobRow>, services: Services): Promise<Finding> {
  const row = rows.get(job.jobId);
  if (row?.state !== "ended") return { verdict: deadlineVerdict, passages: [], attempts: row?.attempts ?? [] };

  const own = await ownFinding(job, row, services);
  const children: (Finding & { child: Child })[] = [];
  const contents = row.children?.find(({ role }) => role === "contents");
  for (const child of row.children?.filter((child) => child !== contents) ?? []) {
    const place = { ...job, jobId: childJobId(job.jobId, child.name), kind: child.kind };
    children.push({ child, ...(await findingOf(place, rows, services)) });
  }
  const joined = children.length > 0 ? join(own, children, job.kind, services) : own;
  const inside = contents && (await contentsOf(childJobId(job.jobId, contents.name), rows, services));
  const whole = inside ? joinFiles(joined, inside, row.maxChars) : joined;
  return { ...whole, passages: within(whole.passages, row) };
}

async function contentsOf(jobId: string, rows: ReadonlyMap<string, JobRow>, services: Services): Promise<FoundFiles> {
  const row = rows.get(jobId);
  if (!row?.listing) return { files: [], verdict: row?.verdict ?? deadlineVerdict };
  const listing = await unstash(services.results, row.listing, Listing);
  const files = await mapFewAtOnce([...listing.entries()], async ([index, { verdict, ...file }]) => {
    const { kind } = file;
    if (verdict || !kind) return { ...file, found: { verdict, passages: [], attempts: [] } };
    const place = { jobId: childJobId(jobId, String(index)), kind, attachmentKind: kind };
    return { ...file, found: await findingOf(place, rows, services) };
  });
  return { files, losses: row.losses, verdict: row.verdict };
}

function join(own: Finding, children: (Finding & { child: Child })[], kind: Kind, { config }: Services): Finding {
  if (kind === "audio") {
    const parts = children.flatMap(({ child: { span, voice }, ...part }) => (span ? { ...part, ...span, voice } : []));
    return joinParts(own, parts, config.media.audio.speakers);
  }
  if (kind === "document") {
    return joinPages(
      own,
      children.flatMap(({ child: { pages }, ...part }) => (pages ? { ...part, ...pages } : [])),
    );
  }
  return joinViews(own, Object.fromEntries(children.map(({ child, ...view }) => [child.role, view])));
}

async function ownFinding(job: Place, row: JobRow, { results }: Services): Promise<Finding> {
  const { attempts, durationSeconds, verdict, losses } = row;
  if (!row.reading) return { verdict, passages: [], durationSeconds, losses, attempts };

  const stored = await unstash(results, row.reading, StoredReading);
  const { text, isLanguageGuess, hasFiles, usage, model, ...reading } = byTurns(stored);
  const writer = attempts.find(({ outcome }) => outcome === "ok");
  const subject = kindFacts[job.kind].isDescribed ? "description" : job.kind === "audio" ? "transcript" : "document";
  return {
    ...reading,
    passages: [
      ...passagesOf(subject, text),
      ...passagesOf(job.attachmentKind === "video" ? "screens" : "print", reading.ocr?.text),
    ],
    model: model ?? writer?.model,
    cached: writer?.cached,
    durationSeconds,
    ...remarksOf(row, reading),
    attempts,
  };
}

function byTurns(reading: Reading): Reading {
  if (!reading.segments?.some(({ speaker }) => speaker !== undefined)) return reading;
  const segments = withSpeakers(reading.segments);
  return { ...reading, segments, text: joinSpeech(segments, reading.language) };
}
