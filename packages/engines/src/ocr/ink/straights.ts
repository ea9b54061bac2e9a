import type { Box } from "../../layout/page.ts";
import type { Grey } from "../grey.ts";

/** One side of a ruled line or of a shaded box. */
export interface Straight extends Box {
  isLevel: boolean;
  /** The short pieces that it is made of, which follow it where it bends. Each is its first pixel's index. */
  pieces: number[];
}

interface Trail {
  pieces: number[];
  /** Counted in pieces along it, and in pixels across. */
  first: number;
  last: number;
  at: number;
  total: number;
}

export const pieceLength = 4;
/** In levels of grey, over two pixels. A table's palest shading is about this far from white. */
const leastStep = 11;

/** The level and the upright straight edges of at least these lengths. */
export function straightsOf(grey: Grey, leastLevel: number, leastUpright: number): Straight[] {
  return [...straightsAlong(grey, true, leastLevel), ...straightsAlong(grey, false, leastUpright)];
}

function straightsAlong({ width, height, data }: Grey, isLevel: boolean, leastLength: number): Straight[] {
  const [length, breadth, along, across] = isLevel ? [width, height, 1, width] : [height, width, width, 1];
  const trails: Trail[] = [];
  // The trail that last passed each place, going from dark to light and from light to dark.
  const open = [0, 1].map(() => Array<Trail | undefined>(breadth).fill(undefined));
  for (let piece = 0; piece < Math.floor(length / pieceLength); piece++) {
    for (let at = 1, start = piece * pieceLength * along + across; at < breadth - 1; at++, start += across) {
      const step = (data[start + across] as number) - (data[start - across] as number);
      if (step < leastStep && step > -leastStep) continue;
      const sign = step > 0 ? 1 : -1;
      let [weakest, sharpest] = [sign * step, sign * step];
      for (let i = start + along, left = pieceLength - 1; left > 0 && weakest >= leastStep; i += along, left--) {
        const next = sign * ((data[i + across] as number) - (data[i - across] as number));
        [weakest, sharpest] = [Math.min(weakest, next), Math.max(sharpest, next)];
      }
      if (weakest < Math.max(leastStep, sharpest / 3)) continue;
      const own = open[step > 0 ? 0 : 1] as (Trail | undefined)[];
      // A blurred edge is several pixels deep.
      const beside = own[at - 1];
      if (beside?.last === piece && at - beside.at < 4) {
        own[at] = beside;
        beside.pieces.push(start);
        continue;
      }
      // A line that crosses it leaves a gap.
      let trail = goingOn(own[at], piece, at) ?? goingOn(own[at - 1], piece, at) ?? goingOn(own[at + 1], piece, at);
      if (!trail) {
        trail = { pieces: [], first: piece, last: piece - 1, at, total: 0 };
        trails.push(trail);
      }
      trail.pieces.push(start);
      trail.total += (at + 1) * (piece - trail.last);
      trail.last = piece;
      trail.at = at;
      own[at] = trail;
    }
  }
  return trails
    .filter(({ first, last }) => (last + 1 - first) * pieceLength >= leastLength)
    .map(({ pieces, first, last, total }) => {
      const [from, to, at] = [first * pieceLength, (last + 1) * pieceLength, total / (last + 1 - first)];
      const box = isLevel
        ? { left: from, right: to, top: at, bottom: at }
        : { top: from, bottom: to, left: at, right: at };
      return { ...box, isLevel, pieces };
    });
}

function goingOn(trail: Trail | undefined, piece: number, at: number): Trail | undefined {
  if (!trail || trail.last === piece || piece - trail.last > 2) return undefined;
  // An edge that keeps drifting one way is a slanted one.
  const drift = Math.abs(at + 1 - trail.total / (trail.last + 1 - trail.first));
  return drift < 2.5 + (piece - trail.first) * pieceLength * 0.012 ? trail : undefined;
}
