import type { Box } from "../../layout/page.ts";
import type { Edges } from "./edges.ts";

/** Edges that touch: a letter, a few that run together, a dot, a frame. */
export interface Blot extends Box {
  pixels: number;
  /** Its sharpest step. */
  contrast: number;
}

export function blotsOf({ width, height, data, steps }: Edges): Blot[] {
  const left = Uint8Array.from(data);
  const blots: Blot[] = [];
  const waiting: number[] = [];
  for (let seed = left.indexOf(1); seed >= 0; seed = left.indexOf(1, seed)) {
    const blot = { left: width, right: 0, top: Math.floor(seed / width), bottom: 0, pixels: 0, contrast: 0 };
    for (let at: number | undefined = seed; at !== undefined; at = waiting.pop()) {
      if (!left[at]) continue;
      const y = Math.floor(at / width);
      const row = y * width;
      let [start, end] = [at, at];
      while (start > row && left[start - 1]) start--;
      while (end < row + width && left[end]) end++;
      for (let i = start; i < end; i++) {
        left[i] = 0;
        blot.contrast = Math.max(blot.contrast, steps[i] as number);
      }
      blot.pixels += end - start;
      blot.left = Math.min(blot.left, start - row);
      blot.right = Math.max(blot.right, end - row);
      blot.bottom = Math.max(blot.bottom, y + 1);
      for (let i = Math.max(start - 1, row), last = Math.min(end, row + width - 1); i <= last; i++) {
        if (y > 0 && left[i - width]) waiting.push(i - width);
        if (y < height - 1 && left[i + width]) waiting.push(i + width);
      }
    }
    if (blot.pixels > 3) blots.push(blot);
  }
  return blots;
}
