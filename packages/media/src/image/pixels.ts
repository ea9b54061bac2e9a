import { ffmpeg, unreadable } from "../ffmpeg.ts";
import type { Workspace } from "../workspace.ts";
import { flatten, withAlphaPlane } from "./filters.ts";
import type { Picture } from "./inspect.ts";

/** Red, green and blue, a byte each, row after row. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** A picture as a viewer shows it, or an animation's first frame, shrunk by `scale`. */
export async function decodePixels(picture: Picture, scale: number, workspace: Workspace): Promise<Pixels> {
  const shrink = `scale=w='max(1,round(iw*sar*${scale}))':h='max(1,round(ih*${scale}))',setsar=1`;
  const graph = `${withAlphaPlane(picture.stream, picture.alpha)},${shrink},${flatten(picture.pixelFormat)},format=rgb24`;
  const chunks: Buffer[] = [];
  const { stderr } = await ffmpeg(
    {
      source: picture.source,
      // Each decoding thread would hold a copy of the picture.
      inputOptions: ["-threads", "1"],
      args: ["-filter_complex", graph, "-frames:v", "1", "-c:v", "ppm", "-f", "image2pipe", "-"],
      onOutput: (chunk) => chunks.push(chunk),
    },
    workspace,
  );
  const ppm = Buffer.concat(chunks);
  const [, width, height] = ppm.toString("latin1", 0, 32).split(/\s/).map(Number);
  if (!width || !height) throw unreadable(stderr);
  return { width, height, data: ppm.subarray(-width * height * 3) };
}
