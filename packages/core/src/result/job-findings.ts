import type { Child, JobRow } from "../message/job-row.ts";
import { childJobId } from "../message/jobs.ts";
import type { MessageServices } from "../message/services.ts";
import { Reading } from "../reading.ts";
import { unstash } from "../storage/results.ts";
import { deadlineVerdict } from "../verdict.ts";
import { type Finding, remarksOf } from "./finding.ts";
import { joinHalves } from "./join-halves.ts";
import { joinPages } from "./join-pages.ts";
import { joinParts } from "./join-parts.ts";

/** Read only when a message is finished, so a job that has not ended has missed the deadline. */
export async function findingOf(
  jobId: string,
  rows: ReadonlyMap<string, JobRow>,
  services: Pick<MessageServices, "results" | "config">,
): Promise<Finding> {
  const job = rows.get(jobId);
  if (job?.state !== "ended") return { verdict: deadlineVerdict, attempts: job?.attempts ?? [] };
  const { attempts, durationSeconds, verdict, children = [], maxChars } = job;
  const own: Finding = { durationSeconds, ...remarksOf(job), attempts };
  if (job.reading) {
    const { isLanguageGuess, usage, model, ...reading } = await unstash(services.results, job.reading, Reading);
    const writer = attempts.find(({ outcome }) => outcome === "ok");
    return { ...reading, model: model ?? writer?.model, cached: writer?.cached, ...own, ...remarksOf(own, reading) };
  }
  const found: (Finding & { child: Child })[] = [];
  for (const child of children)
    found.push({ child, ...(await findingOf(childJobId(jobId, child.name), rows, services)) });
  const parts = found.flatMap(({ child: { span, voice }, ...part }) => (span ? [{ ...part, ...span, voice }] : []));
  if (parts.length > 0) return joinParts(own, parts, maxChars, services.config.media.audio.speakers);
  const ranges = found.flatMap(({ child: { pages }, ...part }) => (pages ? [{ ...part, ...pages }] : []));
  if (ranges.length > 0) return joinPages(own, ranges, maxChars);
  return joinHalves(
    { verdict, ...own },
    Object.fromEntries(found.map(({ child, ...half }) => [child.name, half])),
    maxChars,
  );
}
