import type { Pixels } from "@mediabus/media/image/pixels";
import { type Region, regionOf } from "./ocr/region.ts";

/** Where a contact sheet has its frames, by the sentence that tells a model its layout. Nothing for any other picture. */
export function sheetOf(layout: string, { width, height }: Pixels): { kind: string; frames: Region[] } | undefined {
  const [, count = "1", kind] =
    /^This picture is a (?:frame|grid of (\d) frames) of one (video|animation)/.exec(layout) ?? [];
  if (!kind) return undefined;
  const columns = Math.ceil(Math.sqrt(Number(count)));
  const [across, down] = [width / columns, height / Math.ceil(Number(count) / columns)];
  const frames = Array.from({ length: Number(count) }, (_, index) => {
    const [left, top] = [(index % columns) * across, Math.floor(index / columns) * down];
    return regionOf({ left, top, right: left + across, bottom: top + down });
  });
  return { kind: kind === "video" ? "A video" : "An animation", frames };
}
