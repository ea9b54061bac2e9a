import type { FrameSheet } from "@mediabus/core/frame-sheet";
import type { Pixels } from "@mediabus/media/image/pixels";
import { type Region, regionOf } from "../ocr/region.ts";

/** Where a sheet has each of its frames. */
export function framesOn({ columns, times }: FrameSheet, { width, height }: Pixels): Region[] {
  const [across, down] = [width / columns, height / Math.ceil(times.length / columns)];
  return times.map((_, index) => {
    const [left, top] = [(index % columns) * across, Math.floor(index / columns) * down];
    return regionOf({ left, top, right: left + across, bottom: top + down });
  });
}
