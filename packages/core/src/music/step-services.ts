import type { Catalog } from "../catalog.ts";
import type { Config } from "../config.ts";
import type { LocalFile } from "../files.ts";
import type { Telemetry } from "../telemetry.ts";
import type { Ledger } from "../usage/ledger.ts";
import type { MusicAdapter, TrackStore } from "./ports.ts";
import type { PinnedImage, TaskServices } from "./task-row.ts";

export interface StepServices extends TaskServices {
  telemetry: Telemetry;
  /** How long a sender may be silent before it counts as dead. */
  leaseMs: number;
  /** How long after a cancel to wait for a server that is still taking the job. Default: as long as the call may take. */
  cancelGraceMs?: number;
  config: Config;
  catalog: Catalog;
  tracks: TrackStore;
  ledger: Ledger;
  /** Throws a `Failure` if the model can no longer be used. */
  connect(model: string): Promise<MusicAdapter>;
  /** Throws a `Failure` if the image is gone. */
  fetchImage(image: PinnedImage): Promise<LocalFile>;
}
