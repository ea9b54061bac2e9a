import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { LocalFile } from "@mediabus/core/files";
import type { Loss } from "@mediabus/core/loss";
import type { Tools } from "@mediabus/core/tools";

/** Where work on a file happens. The caller makes the folder and removes it. */
export interface Workspace {
  tools: Tools;
  directory: string;
  signal?: AbortSignal;
}

/** What a vendor or a program takes. A file is converted or shrunk until it fits. */
export interface Accepted {
  /** Spelled as `classify` spells them. */
  types: readonly string[];
  maxBytes: number;
  /** A picture's longer side, in pixels. */
  maxEdge?: number;
}

/** A file fit to send, with a name that matches its content: some vendors go by the extension. */
export interface PreparedFile extends LocalFile {
  filename: string;
  /** What it lacks of the original, beyond what an inspection has found. */
  losses?: Loss[];
}

export function scratchPath({ directory }: Workspace, extension: string): string {
  return join(directory, `${randomUUID()}.${extension}`);
}
