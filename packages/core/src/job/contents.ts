import type { EngineEntry, Entry } from "../chain/entry.ts";
import { fallsBackOnEngines } from "../chain/to-entry.ts";
import type { Config } from "../config.ts";
import { Failure, orFailure } from "../failure.ts";
import { fileRefusal } from "../intake/plan.ts";
import type { Kind } from "../kind.ts";
import type { Child, Ending, Listing } from "../message/job-row.ts";
import { resultsFolder } from "../message/message-row.ts";
import { exclusionOf } from "../message/scope.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { stash } from "../storage/results.ts";
import { noModelVerdict, type Verdict, verdictOf } from "../verdict.ts";
import type { Assignment } from "./assignment.ts";
import { checkRoom, storeChild } from "./children.ts";
import type { JobRun } from "./job-file.ts";
import type { InnerFile } from "./reader.ts";
import type { WorkerServices } from "./services.ts";

// The files inside a document. One job unpacks all their levels, so that the limits hold for the attachment as a whole.

/** The job that unpacks a document which has been read or split, unless our engine saw that there is nothing inside. */
export function contentsBeside(ending: Ending, writer: Entry, assignment: Assignment): Child[] | undefined {
  const { role, kind, file } = assignment;
  const mayHaveFiles = !ending.reading || ending.hasFiles || writer.type !== "engine";
  if (role !== "attachment" || kind !== "document" || !mayHaveFiles || !unpackerOf(assignment)) return undefined;
  return [{ name: "contents", role: "contents", kind, contentType: file.contentType, bytes: file.bytes }];
}

export async function unpackFiles(job: JobRun, services: WorkerServices): Promise<Ending> {
  const ending = await orFailure(storeFiles(job, services));
  return ending instanceof Failure ? { verdict: verdictOf(ending) } : ending;
}

async function storeFiles(job: JobRun, services: WorkerServices): Promise<Ending> {
  const { assignment } = job;
  const entry = unpackerOf(assignment);
  if (!entry) return { verdict: noModelVerdict("document") };
  const { files, losses, verdict } = await (await job.file.media()).unpack(entry);
  const listing: Listing = files.map((inner) => ({
    filename: inner.filename,
    kind: inner.file?.kind,
    verdict: refusalOf(inner, assignment, services.config),
    inside: inner.inside,
  }));
  const wanted = files.flatMap(({ file }, index) =>
    file?.kind && !listing[index]?.verdict ? { file, name: String(index), kind: file.kind } : [],
  );
  checkRoom(job, wanted);
  const children = await mapFewAtOnce(wanted, ({ file, name, kind }) =>
    storeChild({ name, role: "file", kind }, file, job, services),
  );
  const folder = resultsFolder(assignment.message.messageId);
  return { children, listing: await stash(services.results, folder, listing), losses, verdict };
}

function unpackerOf({ chain }: Assignment): EngineEntry | undefined {
  return chain.find((entry): entry is EngineEntry => entry.type === "engine" && !entry.unusable);
}

function refusalOf({ file, verdict }: InnerFile, { context }: Assignment, config: Config): Verdict | undefined {
  if (!file?.kind) return verdict ?? fileRefusal(file ?? {});
  return exclusionOf(config, file.kind, context) ?? fileRefusal(file) ?? lackOfEngine(file.kind, config);
}

function lackOfEngine(kind: Kind, config: Config): Verdict | undefined {
  if (fallsBackOnEngines(config, kind) || config.media[kind].models.some(({ type }) => type === "engine")) return;
  return { reason: "noModel", message: `Only our own engines read a file inside another, and ${kind} has none.` };
}
