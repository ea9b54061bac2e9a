import { Failure } from "../failure.ts";
import type { JobRow } from "../message/job-row.ts";
import type { Lease } from "../storage/lease.ts";
import type { Assignment } from "./assignment.ts";
import type { Inspection, OpenMedia } from "./reader.ts";
import type { LocalCopy, WorkerServices } from "./services.ts";

/** A job's file. It is fetched and opened only when needed, since every entry may refuse it unseen. */
export class JobFile implements AsyncDisposable {
  /** Set once `inspect` has succeeded. */
  inspection: Inspection | undefined;
  readonly #cleanUp = new AsyncDisposableStack();
  readonly #assignment: Assignment;
  readonly #services: WorkerServices;
  #copy: LocalCopy | undefined;
  #media: OpenMedia | undefined;

  constructor(assignment: Assignment, services: WorkerServices) {
    this.#assignment = assignment;
    this.#services = services;
  }

  async copy(): Promise<LocalCopy> {
    this.#copy ??= this.#cleanUp.use(await this.#services.copyToDisk(this.#assignment.file.location));
    return this.#copy;
  }

  async media(): Promise<OpenMedia> {
    const { file, kind } = this.#assignment;
    const { path } = await this.copy();
    const { contentType, bytes } = file;
    this.#media ??= this.#cleanUp.use(await this.#services.reader.open({ path, contentType, bytes }, kind));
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
