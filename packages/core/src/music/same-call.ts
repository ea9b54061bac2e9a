import { stableId } from "../ids.ts";
import type { MusicRequest } from "./task-row.ts";

/** What a call asks for, with its images still by name. */
export type Asked = Omit<MusicRequest, "images" | "imagesId"> & { images: string[] };

/** Stands in a row for the names of a call's images, since a URL may hold a token. */
export function imagesIdOf({ images }: Asked): string | undefined {
  return images.length > 0 ? stableId(images) : undefined;
}

/** The same for the same arguments, in whatever order they were written. */
export function callIdOf(asked: Asked): string {
  return stableId(wordsOf(asked), asked.images);
}

/** Whether a task was made for these very arguments. Where its row has no `imagesId`, their count has to do. */
export function isSameCall(stored: MusicRequest, asked: Asked): boolean {
  const hasSameImages = stored.imagesId
    ? stored.imagesId === imagesIdOf(asked)
    : stored.images.length === asked.images.length;
  return hasSameImages && wordsOf(stored) === wordsOf(asked);
}

function wordsOf(request: MusicRequest | Asked): string {
  const names = Object.keys(request).filter((name) => name !== "images" && name !== "imagesId");
  return JSON.stringify(request, names.sort());
}
