import { Reading } from "../reading.ts";
import { unstash } from "../storage/results.ts";
import { deadlineVerdict } from "../verdict.ts";
import type { Finding } from "./finding.ts";
import type { JobRow } from "./job-row.ts";
import { childJobId } from "./jobs.ts";
import { joinHalves } from "./join-halves.ts";
import { joinParts } from "./join-parts.ts";
import type { MessageServices } from "./services.ts";

/** Read only when a message is finished, so a job that has not ended has missed the deadline. */
export async function findingOf(
  jobId: string,
  rows: ReadonlyMap<string, JobRow>,
  services: Pick<MessageServices, "results">,
): Promise<Finding> {
  const job = rows.get(jobId);
  if (job?.state !== "ended") return { verdict: deadlineVerdict, attempts: job?.attempts ?? [] };
  const { attempts, durationSeconds, verdict, children = [], maxChars } = job;
  const own: Finding = { durationSeconds, warnings: job.warnings?.length ? job.warnings : undefined, attempts };
  if (job.reading) {
    const { text, language, segments } = await unstash(services.results, job.reading, Reading);
    return { text, language, model: attempts.at(-1)?.model, cached: attempts.at(-1)?.cached, segments, ...own };
  }
  const found = new Map<string, Finding>();
  for (const { name } of children) found.set(name, await findingOf(childJobId(jobId, name), rows, services));
  const parts = children.flatMap(({ name, span }) => (span ? [{ ...span, ...(found.get(name) as Finding) }] : []));
  if (parts.length > 0) return joinParts(own, parts, maxChars);
  return joinHalves({ verdict, ...own }, found.get("frames"), found.get("sound"), maxChars);
}
