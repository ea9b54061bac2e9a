import type { InputOf } from "@mediabus/core/operations/table";
import type { History } from "./history/entries.ts";

export type MusicOrder = InputOf<"music_generate"> & { sessionKey?: string };

/** What outlasts a view, until the key changes. */
export interface Kept {
  musicDraft: MusicOrder;
  history?: History & { sessionKey?: string };
}
