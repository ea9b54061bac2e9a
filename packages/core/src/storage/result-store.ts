import type { LocalFile } from "../understanding/media-engine.ts";

/** Where outputs go: `results/`, `tracks/`, and `work/` for what only a running job needs. */
export interface ResultStore {
  uriOf(key: string): string;
  put(key: string, content: string | Uint8Array, contentType: string): Promise<void>;
  putFile(key: string, file: LocalFile): Promise<void>;
  /** Nothing if there is no such key. */
  getText(key: string): Promise<string | undefined>;
}
