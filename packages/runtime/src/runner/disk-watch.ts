import { setTimeout as sleep } from "node:timers/promises";
import { DiskFull } from "@mediabus/core/storage/disk-full";
import type { Telemetry } from "@mediabus/core/telemetry";
import type { Disk } from "./disk.ts";
import { inBackground } from "./setting.ts";

const lookEveryMs = 1000;

export interface DiskWatch extends Disposable {
  /** Set while no new work fits. */
  trouble(): DiskFull | undefined;
  whenWritable(): Promise<void>;
}

/** Logs when the disk fills and when it has room again, and then makes the reserve whole. */
export function watchDisk(disk: Disk, telemetry: Telemetry): DiskWatch {
  let wasFull = false;
  function trouble(): DiskFull | undefined {
    const isFull = disk.roomBytes() === 0;
    if (isFull !== wasFull) {
      const news = isFull ? "The disk is full, so no new work is taken" : "The disk has room again";
      telemetry.warn(news, { freeBytes: disk.freeBytes() });
    }
    wasFull = isFull;
    return isFull ? new DiskFull() : undefined;
  }
  const timer = setInterval(inBackground, lookEveryMs, telemetry, () => trouble() ?? disk.refillReserve());
  return {
    trouble,
    async whenWritable() {
      while (disk.isOutOfSpace()) await sleep(lookEveryMs);
    },
    [Symbol.dispose]: () => clearInterval(timer),
  };
}
