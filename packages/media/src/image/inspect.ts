import type { LocalFile } from "@mediabus/core/files";
import type { Loss } from "@mediabus/core/loss";
import { type Source, unreadable } from "../ffmpeg.ts";
import { readRange } from "../file-source.ts";
import { formatOf } from "../formats.ts";
import { maxImagePixels, tooManyPixels } from "../limits.ts";
import { probe } from "../probe.ts";
import type { Workspace } from "../workspace.ts";
import { readItems } from "./heif.ts";
import { readTiff } from "./tiff.ts";

export interface Picture {
  source: Source;
  /** ffmpeg's name for the picture to show, among the tiles, thumbnails and depth maps that a file may hold. */
  stream: string;
  /** Likewise for its transparency, where that is a picture of its own. */
  alpha?: string;
  /** As stored, which may be on its side. */
  width: number;
  height: number;
  pixelFormat: string;
  mayMove: boolean;
  losses: Loss[];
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
  const { stream, id, width, height } = pictures.find(({ disposition }) => disposition.default) ?? pictures[0] ?? {};
  if (!stream || !width || !height) throw unreadable(complaints);
  if (width * height > maxImagePixels) throw tooManyPixels(width, height, maxImagePixels);

  const items = formatOf(file.contentType).demuxer === "mov" ? await readItems(file.path, id) : undefined;
  const alpha = items?.alphaId === undefined ? undefined : pictures.find((other) => other.id === items.alphaId)?.stream;
  const isSequence = file.contentType === "image/avif" && streams.some(({ nb_frames }) => nb_frames > 1);
  const mayMove = animatedWebp || isSequence || ["image/gif", "image/apng"].includes(file.contentType);
  const pixelFormat = alpha ? "rgba" : (streams[0]?.pix_fmt ?? "");

  const count = file.contentType === "image/tiff" ? (await readTiff(file.path)).pageCount : (items?.pictureCount ?? 1);
  const message = `The file holds ${count} pictures or pages, and only one was read.`;
  const losses: Loss[] = count > 1 && !mayMove ? [{ code: "unreadPicture", message }] : [];
  return { source, stream, alpha, width, height, pixelFormat, mayMove, losses };
}

async function isAnimatedWebp({ path, contentType }: LocalFile): Promise<boolean> {
  if (contentType !== "image/webp") return false;
  const header = await readRange(path, 12, 21);
  return header.toString("latin1", 0, 4) === "VP8X" && ((header[8] ?? 0) & 0b10) !== 0;
}
