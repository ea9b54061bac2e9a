import { Failure } from "@mediabus/core/failure";
import { boxOf, meets, turned } from "../../../layout/geometry.ts";
import { Layout } from "../../../layout/layout.ts";
import type { Box, Page, Word } from "../../../layout/page.ts";
import { emOf } from "../../../layout/turned-text.ts";
import { writeBlock } from "../../../layout/write.ts";
import type { Picture } from "../../../writer/model.ts";
import { pastEndAsDamage } from "../faults.ts";
import type { Output } from "../output.ts";
import { rescaled } from "../shapes.ts";
import { drawEmf, isEmf } from "./emf.ts";
import { Surface } from "./surface.ts";
import { drawWmf, isWmf } from "./wmf.ts";

const whole = { left: 0, top: 0, right: 1, bottom: 1 };
/** A smaller bitmap is a pattern or an icon. */
const minBitmapBytes = 4096;
const usualPoints = 11;

/**
 * Windows' programs paste a table or a chart as a list of drawing orders, whose words need no OCR. This writes them,
 * and gives what is left to be read: the bitmap that it draws, or any other picture as it is.
 */
export function readIfMetafile(file: Buffer, { crop, covers = [] }: Picture, output: Output): Buffer | undefined {
  const draw = isEmf(file) ? drawEmf : isWmf(file) ? drawWmf : undefined;
  if (!draw) return file;
  const surface = new Surface();
  try {
    draw(file, surface);
  } catch (error) {
    throw pastEndAsDamage(error);
  }
  const [bitmap, other] = surface.bitmaps
    .filter(({ length }) => length >= minBitmapBytes)
    .sort((a, b) => b.length - a.length);
  if (!bitmap && surface.words.length === 0)
    throw new Failure("unsupported", "It is a drawing with no text of its own, and its shapes may be letters.");
  if (other || surface.hasUnnamed) output.lose("unreadPicture", "Part of a drawing that may hold text was not read.");

  const shown = surface.frame && rescaled(crop ?? whole, whole, surface.frame);
  const isSeen = (word: Box): boolean =>
    !shown || ((!crop || meets(word, shown)) && !covers.some((cover) => meets(word, rescaled(cover, whole, shown))));
  const words = surface.words.filter((word) => isSeen(turned(boxOf(word), -word.angle)));
  for (const block of new Layout().blocksOf(inPoints(words, surface.rules))) writeBlock(block, output);
  return bitmap;
}

/** A drawing may have any unit, so its usual type is taken to be of the usual size. */
function inPoints(words: Word[], rules: Box[]): Page {
  const scale = usualPoints / emOf(words);
  const scaled = <Item extends Box | Word>(item: Item, keys: (keyof Item)[]): Item => ({
    ...item,
    ...Object.fromEntries(keys.map((key) => [key, Number(item[key]) * scale])),
  });
  return {
    words: words.map((word) => scaled(word, ["left", "right", "baseline", "size"])),
    rules: rules.map((rule) => scaled(rule, ["left", "top", "right", "bottom"])),
  };
}
