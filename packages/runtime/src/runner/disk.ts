import { randomFillSync } from "node:crypto";
import { appendFileSync, rmSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDiskFull } from "@mediabus/core/storage/disk-full";

const mebibyte = 1024 * 1024;
/** No new work is taken once less than this share is free, so that what has been accepted can be finished. */
const headroom = { share: 0.05, leastBytes: 4 * mebibyte, mostBytes: 256 * mebibyte };
/** Anything else on the machine may fill the disk too. Starting, erasing and revoking a key then live on this. */
const reserveBytes = 8 * mebibyte;

/** The disk that a data folder is on. */
export interface Disk {
  freeBytes(): number;
  /** How much new work may still take. */
  roomBytes(): number;
  /** Whether even accepted work should wait, since what it makes could not be stored. */
  isOutOfSpace(): boolean;
  /** Lets `work` have the reserve, if it may need it. */
  withReserve<Value>(work: () => Promise<Value>): Promise<Value>;
  refillReserve(): void;
}

export function diskOf(folder: string): Disk {
  const reserve = join(folder, "reserve");
  let borrowers = 0;
  function measure(): { free: number; room: number } {
    const { bavail, blocks, bsize } = statfsSync(folder);
    const kept = Math.min(Math.max(blocks * bsize * headroom.share, headroom.leastBytes), headroom.mostBytes);
    return { free: bavail * bsize, room: Math.max(bavail * bsize - kept, 0) };
  }
  function refillReserve(): void {
    const held = statSync(reserve, { throwIfNoEntry: false })?.size ?? 0;
    const bytes = Math.min(reserveBytes - held, measure().free - mebibyte / 4);
    try {
      // Zeros would take no room on a disk that compresses.
      if (bytes > 0 && borrowers === 0) appendFileSync(reserve, randomFillSync(Buffer.allocUnsafe(bytes)));
    } catch (error) {
      if (!isDiskFull(error)) throw error;
    }
  }
  return {
    freeBytes: () => measure().free,
    roomBytes: () => measure().room,
    isOutOfSpace: () => measure().free < mebibyte,
    refillReserve,
    async withReserve(work) {
      if (measure().free >= reserveBytes) return work();
      rmSync(reserve, { force: true });
      borrowers += 1;
      try {
        return await work();
      } finally {
        borrowers -= 1;
        refillReserve();
      }
    },
  };
}
