import * as z from "zod";
import type { Kind } from "./kind.ts";

/** Where a file's bytes are kept. */
export const Location = z.object({ uri: z.string(), versionId: z.string().optional() });
export type Location = z.infer<typeof Location>;

/** A file on the disk of the running process. Its `contentType` comes from its bytes; its name means nothing. */
export interface LocalFile {
  path: string;
  contentType: string;
  bytes: number;
}

/** A file on this process's disk until it is disposed. */
export interface TemporaryFile extends LocalFile, AsyncDisposable {}

/** Random access to a file, wherever it is kept. `end` is exclusive. */
export interface ByteSource {
  bytes: number;
  read(start: number, end: number): Promise<Uint8Array>;
}

/** What a file's content says it is. It has no kind if it is no picture, sound or video. */
export interface Classification {
  contentType: string;
  kind?: Kind;
}
