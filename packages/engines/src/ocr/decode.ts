import type { LocalFile } from "@mediabus/core/files";
import { inspectImage } from "@mediabus/media/image/inspect";
import { decodePixels, type Pixels } from "@mediabus/media/image/pixels";
import type { Workspace } from "@mediabus/media/workspace";
import type { Layout } from "../layout/layout.ts";

export interface Decoded {
  pixels: Pixels;
  /** Its pixels for each of the original's. */
  scale: number;
  /** Set for a video's frame, which is too seldom turned to repay trying each way up. */
  isUpright?: boolean;
  /** One for all the pages of a document, in order, so that its tables go on from page to page. */
  layout?: Layout;
}

/** A 12 MP photo keeps nearly all its detail, and a scrolling screenshot all of it. */
const maxShortSide = 2560;
const maxPixels = 48e6;

export async function decode(file: LocalFile, workspace: Workspace): Promise<Decoded> {
  const picture = await inspectImage(file, workspace);
  const { width, height } = picture;
  const scale = Math.min(1, maxShortSide / Math.min(width, height), Math.sqrt(maxPixels / (width * height)));
  return { pixels: await decodePixels(picture, scale, workspace), scale };
}
