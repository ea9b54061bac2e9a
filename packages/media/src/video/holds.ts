import type { Scan } from "./scan.ts";

/** Long enough to be read. */
const leastHoldSeconds = 0.5;
const maxHolds = 24;

/** A frame that stays on screen, as in a recording that stores a frame only when the screen changes. */
export interface Hold {
  seconds: number;
  heldSeconds: number;
  /** The key frame that it builds on, and how many frames lie between. */
  keySeconds: number;
  framesFromKey: number;
}

/** The longest first. The last frame stays until `endSeconds`. A video that is merely slow throughout has none. */
export function findHolds({ frameTimes, keyFrameTimes }: Scan, endSeconds: number): Hold[] {
  const lengths = frameTimes.map((time, index) => (frameTimes[index + 1] ?? endSeconds) - time);
  const usual = lengths.subarray(0, -1).toSorted()[Math.floor(lengths.length / 10)] ?? 0;
  const least = Math.max(leastHoldSeconds, 2 * usual);
  const held: number[] = [];
  for (const [index, length] of lengths.entries()) if (length >= least) held.push(index);

  return held
    .sort((a, b) => (lengths[b] as number) - (lengths[a] as number))
    .slice(0, maxHolds)
    .map((index) => {
      const seconds = frameTimes[index] as number;
      const keySeconds = keyFrameTimes.findLast((time) => time <= seconds) ?? seconds;
      const framesFromKey = index - frameTimes.indexOf(keySeconds);
      return { seconds, heldSeconds: lengths[index] as number, keySeconds, framesFromKey };
    });
}
