import type { KeyStore } from "../api/access-keys.ts";
import type { ChainEnvironment } from "../chain/entry.ts";
import type { Location } from "../files.ts";
import type { AttachmentServices, Inbox } from "../intake/inbox.ts";
import type { MessageServices } from "../message/services.ts";
import type { ServedOperations } from "../operations/table.ts";
import type { Machine } from "./machine.ts";

/** How long a link to a file works, unless another time is asked for. */
export const linkSeconds = 3600;

interface Limits {
  /** Of one request's body. */
  maxRequestBytes: number;
  /** Of a file that is sent to an upload link. */
  maxUploadBytes: number;
  /** How long a request may wait for a result. */
  maxWaitSeconds: number;
}

interface UploadGrant {
  tenant: string;
  bytes: number;
  seconds: number;
  /** Travels in the request's headers, and so stays out of access logs. The sender cannot change it. */
  metadata: Record<string, string>;
}

/** A link that starts with a slash is on the API's own host. */
export interface Links {
  /** The other hosts that links lead to, which the page may then load from. */
  origins: string[];
  /** For a GET of a file in the inbox or among the results. It is served as a download of this name and type. */
  download(location: Location, as: { filename: string; contentType: string }, seconds?: number): Promise<string>;
  /** For one PUT of exactly so many bytes to a key in the inbox. */
  upload(key: string, grant: UploadGrant): Promise<{ url: string; headers: Record<string, string> }>;
}

interface Storing {
  tenant: string;
  metadata?: Record<string, string>;
  /** It is a piece of a message that is still arriving, and of no use unless a manifest claims it. */
  isLoose?: true;
  /** For a manifest: the keys of its pieces. */
  claims?: string[];
}

/** What the HTTP routes stand on. The stack fills it, and so does the process of `mediabus serve`. */
export interface Backend extends Pick<MessageServices, "config" | "messages" | "results" | "telemetry" | "now"> {
  limits: Limits;
  /** Those of the `api` function. Here `music_generate` never waits for its task to end. */
  operations: ServedOperations;
  keys: Pick<KeyStore, "get" | "list">;
  inbox: Inbox;
  links: Links;
  classify: AttachmentServices["classify"];
  environment(): Promise<ChainEnvironment>;
  /**
   * Writes to the inbox as the bytes come, and leaves nothing if they end in an error. Once it resolves, the object
   * outlasts a crash, and one under `messages/` or `uploads/` will be ingested.
   */
  store(
    key: string,
    content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    about: Storing,
  ): Promise<{ versionId?: string }>;
  /** Resolves when a message's or a task's row may have changed since this call, or at once on an abort. */
  nextChange(id: string, signal: AbortSignal): Promise<void>;
  /** Set where a caller who waits takes something that the work needs too. Gives nothing if too many wait already. */
  takeSeat?(): Promise<AsyncDisposable | undefined>;
  machine?: Machine;
}
