import type { Location } from "../files.ts";
import type { MessageRow } from "../message/message-row.ts";

/** A place in the backlog, which is held while new work is being received. */
export interface Place extends Disposable {
  /** To be called once the work is known to be no repeat. Throws if only a repeat had room. */
  confirm(): void;
}

/** A tenant's events, in the order in which they came. Their positions grow, and 0 is before the first. */
export interface EventFeed {
  lastPosition(tenant: string): number;
  /** The next few. One that has been erased has no `json`. */
  after(tenant: string, position: number): Promise<{ position: number; json?: string }[]>;
  /** Tells of each new event, and with an id of each change to a message or a task. Throws if too many listen. */
  watch(tenant: string, listener: (changedId?: string) => void): Disposable;
  subscriptions: Subscriptions;
}

/** Named queues of a tenant's events. An event comes again until it is settled as done. */
export interface Subscriptions {
  /** A new one starts after the last event. */
  create(tenant: string, name: string): void;
  take(
    tenant: string,
    name: string,
    leaseSeconds: number,
  ): Promise<{ position: number; count: number; json: string } | undefined>;
  /** Without `hideSeconds`, the event is done. */
  settle(tenant: string, name: string, position: number, hideSeconds?: number): void;
  remove(tenant: string, name: string): void;
}

/** The links that have been given out. A signature alone could be neither used up nor taken back. */
export interface UploadLinks {
  /** Throws a `Failure` if the file would find no room, or the tenant has too many links that are not yet used. */
  open(key: string, grant: { tenant: string; bytes: number; seconds: number }): void;
  /** Nothing once its tenant has been erased. */
  stateOf(tenant: string, key: string): "open" | "used" | undefined;
  use(tenant: string, key: string): void;
}

interface PreviewedFile {
  location: Location;
  kind: "image" | "audio";
  contentType: string;
  bytes: number;
}

/** What only a server that is one process has. On the stack, queues and buckets hold any backlog, and a bus tells. */
export interface Machine {
  /** Why it can take no work now. It tells nothing of tenants. */
  trouble(): string | undefined;
  /** Throws a `Failure` if there is no room, unless the work may yet turn out to be a repeat. */
  takePlace(tenant: string, mayBeRepeat: boolean): Place;
  events: EventFeed;
  /** For an answer that is sent as it grows, which a function URL cannot do. */
  transcriptSoFar(message: MessageRow): Promise<string>;
  /** A picture as JPEG or a recording as MP3, which every browser takes. The stack's HTTP function has no ffmpeg. */
  preview(file: PreviewedFile, signal: AbortSignal): Promise<Blob>;
  /** Aborts when whoever waits should be answered with what there is. */
  stopping: AbortSignal;
}
