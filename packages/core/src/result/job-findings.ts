import { kindFacts } from "../kind.ts";
import { type Child, type JobRow, Listing } from "../message/job-row.ts";
import { childJobId, type Job } from "../message/jobs.ts";
import type { MessageServices } from "../message/services.ts";
import { StoredReading } from "../reading.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { unstash } from "../storage/results.ts";
import { deadlineVerdict } from "../verdict.ts";
import { type Finding, remarksOf } from "./finding.ts";
import { type FoundFiles, joinFiles } from "./join-files.ts";
import { joinPages } from "./join-pages.ts";
import { joinRecording, type Speech, type Telling } from "./join-recording.ts";
import { joinViews } from "./join-views.ts";
import { passagesOf, within } from "./passages.ts";
import { ToldSpeakers } from "./told-speakers.ts";

type Place = Pick<Job, "jobId" | "kind" | "attachmentKind">;
type Rows = ReadonlyMap<string, JobRow>;
type Services = Pick<MessageServices, "results" | "config">;

/** Read only when a message is finished, so a job that has not ended has missed the deadline. */
export async function findingOf(job: Place, rows: Rows, services: Services): Promise<Finding> {
  const row = rows.get(job.jobId);
  if (row?.state !== "ended") return { verdict: deadlineVerdict, passages: [], attempts: row?.attempts ?? [] };

  const joined = await joinedFinding(job, row, rows, services);
  const contents = row.children?.find(({ role }) => role === "contents");
  const inside = contents && (await contentsOf(childJobId(job.jobId, contents.name), rows, services));
  const whole = inside ? joinFiles(joined, inside, row.maxChars) : joined;
  return { ...whole, passages: within(whole.passages, row) };
}

async function contentsOf(jobId: string, rows: Rows, services: Services): Promise<FoundFiles> {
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

async function joinedFinding(job: Place, row: JobRow, rows: Rows, services: Services): Promise<Finding> {
  if (job.kind === "audio") {
    const child = row.children?.find(({ role }) => role === "speakers");
    const telling = child && (await tellingOf(rows.get(childJobId(job.jobId, child.name)), services));
    return joinRecording(await speechOf(job, row, rows, services), services.config.media.audio.speakers, telling);
  }
  const [own, children] = [await ownFinding(job, row, services), await piecesOf(job, row, rows, services)];
  if (children.length === 0) return own;
  if (job.kind === "document") {
    return joinPages(
      own,
      children.flatMap(({ child: { pages }, ...part }) => (pages ? { ...part, ...pages } : [])),
    );
  }
  return joinViews(own, Object.fromEntries(children.map(({ child, ...view }) => [child.role, view])));
}

/** What the children that read a piece of its file have found. */
async function piecesOf(
  job: Place,
  row: JobRow,
  rows: Rows,
  services: Services,
): Promise<(Finding & { child: Child })[]> {
  const pieces: (Finding & { child: Child })[] = [];
  for (const child of row.children?.filter(({ role }) => role !== "contents" && role !== "speakers") ?? []) {
    const place = { ...job, jobId: childJobId(job.jobId, child.name), kind: child.kind };
    pieces.push({ child, ...(await findingOf(place, rows, services)) });
  }
  return pieces;
}

export async function speechOf(job: Place, row: JobRow, rows: Rows, services: Services): Promise<Speech> {
  const pieces = await piecesOf(job, row, rows, services);
  const parts = pieces.flatMap(({ child: { span, voice }, ...part }) => (span ? { ...part, ...span, voice } : []));
  return { whole: await ownFinding(job, row, services), parts };
}

async function tellingOf(row: JobRow | undefined, { results }: Services): Promise<Telling> {
  if (row?.state !== "ended") return { verdict: deadlineVerdict };
  return { told: row.speakers && (await unstash(results, row.speakers, ToldSpeakers)), verdict: row.verdict };
}

async function ownFinding(job: Place, row: JobRow, { results }: Services): Promise<Finding> {
  const { attempts, durationSeconds, verdict, losses } = row;
  if (!row.reading) return { verdict, passages: [], durationSeconds, losses, attempts };

  const stored = await unstash(results, row.reading, StoredReading);
  const { text, isLanguageGuess, hasFiles, usage, model, ...reading } = stored;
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
