import type { UpdateRow } from "./table.ts";

/** How one kind of row records its lease. */
export interface LeaseTerms<Row> {
  durationMs: number;
  now(): number;
  update: UpdateRow<Row>;
  isOurs(row: Row): boolean;
  extended(row: Row, until: number): Row;
}

/** The row has gone on without us, so nothing more may be done or written for it. */
export class LeaseLost extends Error {}

/** The right to work on a row. Every write checks it, so a worker that was taken for dead can change nothing. */
export class Lease<Row> {
  readonly #terms: LeaseTerms<Row>;
  readonly #lost = new AbortController();
  #row: Row;
  #until: number;
  #lastWrite: Promise<unknown> = Promise.resolve();

  /** `row` has just been stored with a lease that lasts `until` then. */
  constructor(row: Row, until: number, terms: LeaseTerms<Row>) {
    this.#row = row;
    this.#until = until;
    this.#terms = terms;
  }

  get row(): Row {
    return this.#row;
  }

  /** Aborts once a write has found the lease gone. */
  get signal(): AbortSignal {
    return this.#lost.signal;
  }

  /** Stores progress, and renews the lease unless the change gives it up. */
  save(change: Partial<Row>): Promise<Row> {
    // In turn, or a renewal whose answer came late would put an older row in place of ours.
    const write = this.#lastWrite.then(() => this.#write(change));
    this.#lastWrite = write.catch(() => {});
    return write;
  }

  /** To be called before anything that costs money. A lease that has lapsed is ours only if it can be renewed. */
  async confirm(): Promise<void> {
    if (this.signal.aborted || this.#until <= this.#terms.now()) await this.save({});
  }

  /** Renews the lease until it is disposed. `alongside` runs now and after each renewal. */
  keepAlive(onError: (error: unknown) => void, alongside = async (): Promise<void> => {}): AsyncDisposable {
    const report = (error: unknown): void => (error instanceof LeaseLost ? undefined : onError(error));
    let renewal = alongside().catch(report);
    const timer = setInterval(() => {
      renewal = renewal.then(() => this.save({}).then(alongside).catch(report));
    }, this.#terms.durationMs / 3);
    return {
      async [Symbol.asyncDispose]() {
        clearInterval(timer);
        await renewal;
      },
    };
  }

  async #write(change: Partial<Row>): Promise<Row> {
    const { durationMs, now, update, isOurs, extended } = this.#terms;
    const until = now() + durationMs;
    const { after } = await update(this.#row, (row) =>
      isOurs(row) ? { ...extended(row, until), ...change } : undefined,
    );
    if (!after) {
      this.#lost.abort(new LeaseLost());
      throw new LeaseLost();
    }
    this.#row = after;
    this.#until = until;
    return after;
  }
}
