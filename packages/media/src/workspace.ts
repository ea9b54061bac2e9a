import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Tools } from "@mediabus/core/tools";
import type { LocalFile } from "@mediabus/core/understanding/media-engine";

/** Where work on a file happens. The caller makes the folder and removes it. */
export interface Workspace {
  tools: Pick<Tools, "ffmpegPath" | "ffprobePath">;
  directory: string;
  signal?: AbortSignal;
}

/** What a vendor takes. The types are spelled as `classify` spells them. */
export interface Accepted {
  types: readonly string[];
  maxBytes: number;
}

/** A file fit to send, with a name that matches its content: some vendors go by the extension. */
export interface PreparedFile extends LocalFile {
  filename: string;
}

export function scratchPath({ directory }: Workspace, extension: string): string {
  return join(directory, `${randomUUID()}.${extension}`);
}
