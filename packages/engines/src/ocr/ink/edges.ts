import type { Grey } from "../grey.ts";

/** A byte for each pixel: 1 where the shade changes, else 0. Print shows in it whatever its colour and its ground's. */
export interface Edges extends Grey {
  /** By how much it changes. */
  steps: Uint8Array;
}

const blockShift = 4;
/** In levels of grey from one pixel to the next. */
const leastStep = 12;
/** Of the sharpest step in its own block, and in those around. So faint print counts, and the blur beside bold print does not. */
const [ownShare, nearShare] = [0.36, 0.16];

export function edgesOf({ width, height, data: grey }: Grey): Edges {
  const [data, steps] = [new Uint8Array(width * height), new Uint8Array(width * height)];
  const [columns, rows] = [(width >> blockShift) + 1, (height >> blockShift) + 1];
  const sharpest = new Uint8Array(columns * rows);
  for (let y = 0; y < height - 1; y++) {
    const blocks = (y >> blockShift) * columns;
    for (let x = 0, i = y * width; x < width - 1; x++, i++) {
      const here = grey[i] as number;
      const step = Math.max(Math.abs((grey[i + 1] as number) - here), Math.abs((grey[i + width] as number) - here));
      if (step < leastStep) continue;
      steps[i] = step;
      if (step > (sharpest[blocks + (x >> blockShift)] as number)) sharpest[blocks + (x >> blockShift)] = step;
    }
  }
  // Most blocks are bare ground, whose sharpest step is its grain.
  const grain = 1.3 * (sharpest.toSorted()[sharpest.length >> 2] as number);
  for (const [block, own] of sharpest.entries()) {
    if (own === 0) continue;
    const near = Math.max(...[-1, 1, -columns, columns].map((offset) => sharpest[block + offset] ?? 0));
    const least = Math.max(ownShare * own, nearShare * near, Math.min(grain, 3 * leastStep), 1);
    const [left, top] = [(block % columns) << blockShift, Math.floor(block / columns) << blockShift];
    const [right, bottom] = [Math.min(left + (1 << blockShift), width), Math.min(top + (1 << blockShift), height)];
    for (let y = top; y < bottom; y++) {
      for (let i = y * width + left, end = y * width + right; i < end; i++)
        data[i] = (steps[i] as number) >= least ? 1 : 0;
    }
  }
  return { width, height, data, steps };
}
