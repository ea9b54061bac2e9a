import type { LocalFile } from "@mediabus/core/files";
import { type Source, unreadable } from "../ffmpeg.ts";
import { readRange } from "../file-source.ts";
import { maxImagePixels, tooManyPixels } from "../limits.ts";
import { probe } from "../probe.ts";
import type { Workspace } from "../workspace.ts";

export interface Picture {
  source: Source;
  /** ffmpeg's name for the picture to show, among the tiles, thumbnails and depth maps that a file may hold. */
  stream: string;
  /** As stored, which may be on its side. */
  width: number;
  height: number;
  pixelFormat: string;
  mayMove: boolean;
}

/** Reads a picture's header, and refuses one that is damaged or has too many pixels before any of them is decoded. */
export async function inspectImage(file: LocalFile, workspace: Workspace): Promise<Picture> {
  const animatedWebp = await isAnimatedWebp(file);
  const source = animatedWebp ? { ...file, demuxer: "webp_anim" } : file;
  const { streams, stream_groups, complaints } = await probe(source, maxImagePixels, workspace);

  const pictures = [
    ...stream_groups.map((grid) => ({ ...grid, ...grid.components[0], stream: `0:g:${grid.index}` })),
    ...streams.map((stream) => ({ ...stream, stream: `0:${stream.index}` })),
  ];
  const { stream, width, height } = pictures.find(({ disposition }) => disposition.default) ?? pictures[0] ?? {};
  if (!stream || !width || !height) throw unreadable(complaints);
  if (width * height > maxImagePixels) throw tooManyPixels(width, height, maxImagePixels);

  const mayMove = animatedWebp || ["image/gif", "image/apng"].includes(file.contentType);
  return { source, stream, width, height, pixelFormat: streams[0]?.pix_fmt ?? "", mayMove };
}

async function isAnimatedWebp({ path, contentType }: LocalFile): Promise<boolean> {
  if (contentType !== "image/webp") return false;
  const header = await readRange(path, 12, 21);
  return header.toString("latin1", 0, 4) === "VP8X" && ((header[8] ?? 0) & 0b10) !== 0;
}
