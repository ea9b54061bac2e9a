import type { Entry } from "../chain/entry.ts";
import type { Location } from "../files.ts";
import type { MessageServices } from "../message/services.ts";
import type { Memos } from "../storage/memos.ts";
import type { Ledger } from "../usage/ledger.ts";
import type { LeaseServices } from "./claim.ts";
import type { MediaReader } from "./reader.ts";

/** A stored file, on this process's disk until it is disposed. */
export interface LocalCopy extends AsyncDisposable {
  path: string;
  sha256: string;
}

export interface ChargeServices extends Pick<MessageServices, "config" | "jobs"> {
  ledger: Ledger;
}

export interface WorkerServices extends MessageServices, LeaseServices, ChargeServices {
  reader: MediaReader;
  memos: Memos;
  /** Throws a `Failure` if the file is gone. */
  copyToDisk(location: Location): Promise<LocalCopy>;
  /** Where jobs share a machine, an entry that uses every core waits here, ahead of its own time limit. */
  takeTurn?(entry: Entry): Promise<Disposable | undefined>;
}

/** One hand-over of a job by its queue. */
export interface Delivery {
  /** When the process will be stopped, in milliseconds since the epoch. */
  endsAt: number;
  /** Keeps the queue from handing the job over again for so long. */
  hide(seconds: number): Promise<void>;
  /** Aborts when the job is no longer wanted here, sooner than its lease would tell. */
  recalled?: AbortSignal;
}
