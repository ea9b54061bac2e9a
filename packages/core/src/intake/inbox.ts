import type { ByteSource, Classification, Location, TemporaryFile } from "../files.ts";
import type { MessageServices } from "../message/services.ts";

/** One version of a stored file. */
export interface StoredFile extends ByteSource {
  location: Location;
  metadata: Record<string, string>;
  declaredType?: string;
  /** In milliseconds since the epoch, rounded down to a second. */
  writtenAt: number;
}

export interface ObjectVersion {
  versionId: string;
  writtenAt: number;
  /** The same for the same content. Unset where the key was deleted. */
  etag?: string;
}

/** What it takes to find out what a message's attachments are. */
export interface AttachmentServices extends Pick<MessageServices, "config" | "results"> {
  classify(source: ByteSource): Promise<Classification>;
  /** Throws a `Failure` for a URL that may not, or cannot, be fetched. Only URLs of one `owner` wait for each other. */
  download(url: string, owner: string): Promise<TemporaryFile & Classification>;
}

export interface Inbox {
  bucket: string;
  uriOf(key: string): string;
  /** The newest version if none is named. Nothing if it is not there. */
  open(key: string, versionId?: string): Promise<StoredFile | undefined>;
  /** Oldest first. */
  versionsOf(key: string): Promise<ObjectVersion[]>;
  /** Deletes every version. */
  erase(key: string): Promise<void>;
}

export interface IngestServices extends MessageServices, Omit<AttachmentServices, "download"> {
  inbox: Inbox;
  /** Only the function that the downloads queue feeds has it, so that a slow host holds up no upload. */
  download?: AttachmentServices["download"];
}
