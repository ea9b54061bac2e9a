import { Failure } from "../failure.ts";
import { stableId } from "../ids.ts";
import type { JobRow } from "../message/job-row.ts";
import { deadlineOf } from "../message/lifecycle.ts";
import { passwordOf } from "../message/password.ts";
import type { Lease } from "../storage/lease.ts";
import { tenantKeyOf } from "../tenant.ts";
import type { Assignment } from "./assignment.ts";
import type { Inspection, OpenMedia } from "./reader.ts";
import type { LocalCopy, WorkerServices } from "./services.ts";

/** Enough to store a result after an entry has used all of its time. */
export const wrapUpMs = 15_000;

/** A job's file. It is fetched and opened only when needed, since every entry may refuse it unseen. */
export class JobFile implements AsyncDisposable {
  /** Set once `inspect` has succeeded. */
  inspection: Inspection | undefined;
  readonly #cleanUp = new AsyncDisposableStack();
  readonly #assignment: Assignment;
  readonly #services: WorkerServices;
  readonly #endsAt: number;
  readonly #signal: AbortSignal;
  #copy: LocalCopy | undefined;
  #media: OpenMedia | undefined;

  constructor(assignment: Assignment, endsAt: number, signal: AbortSignal, services: WorkerServices) {
    this.#signal = signal;
    this.#endsAt = endsAt;
    this.#assignment = assignment;
    this.#services = services;
  }

  /** Known once the file has been fetched. For a range of pages it covers the range too. */
  get sha256(): string | undefined {
    const { pages } = this.#assignment;
    return this.#copy && pages ? stableId(this.#copy.sha256, pages) : this.#copy?.sha256;
  }

  async copy(): Promise<LocalCopy> {
    this.#copy ??= this.#cleanUp.use(await this.#services.copyToDisk(this.#assignment.file.location));
    return this.#copy;
  }

  async media(): Promise<OpenMedia> {
    const { file, kind, role, attachmentKind, message } = this.#assignment;
    const { config, reader, results, now } = this.#services;
    const { path } = await this.copy();
    const { contentType, bytes } = file;
    this.#media ??= this.#cleanUp.use(
      await reader.open({ path, contentType, bytes }, role === "print" ? attachmentKind : kind, {
        separateChannels: config.media.audio.speakers,
        breaks: file.breaks,
        signal: this.#signal,
        deadlineInMs: deadlineOf(message, config) - now(),
        workerEndsInMs: this.#endsAt - wrapUpMs - now(),
        owner: message.tenant && tenantKeyOf(message.tenant),
        password: kind === "document" ? await passwordOf(message, results) : undefined,
      }),
    );
    return this.#media;
  }

  async inspect(): Promise<Inspection> {
    this.inspection ??= await (await this.media()).inspect();
    return this.inspection;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#cleanUp.disposeAsync();
  }
}

/** Whether a failure to open or inspect a file lies in the file, so that no other entry would fare better. */
export function isFileFault(result: unknown): result is Failure {
  return result instanceof Failure && !["crashed", "timeout", "cliError"].includes(result.reason);
}

/** A job in a worker's hands. */
export interface JobRun {
  assignment: Assignment;
  file: JobFile;
  lease: Lease<JobRow>;
  endsAt: number;
}
