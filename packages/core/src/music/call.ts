import { Failure } from "../failure.ts";
import { parseOrFail } from "../parsing/problems.ts";
import { camelCase, MusicGenerateArguments, maxReferenceImages } from "./arguments.ts";

/** The arguments of `music_generate`, with `image` merged into `images`. */
export type MusicCall = Omit<MusicGenerateArguments, "image"> & { images: string[] };

export function parseCall(written: Record<string, unknown>): MusicCall {
  return withAllImages(parseOrFail(MusicGenerateArguments, asModelsWrite(written)));
}

export function withAllImages({ image = "", images = [], ...rest }: MusicGenerateArguments): MusicCall {
  const all = [...new Set([image, ...images].map((reference) => reference.trim()))].filter(Boolean);
  if (all.length > maxReferenceImages) {
    throw new Failure("badRequest", `There are ${all.length} reference images. Send at most ${maxReferenceImages}.`);
  }
  return { ...rest, images: all };
}

/** Models write null or "" for what they leave out, names in snake case, and choices in capitals. */
export function asModelsWrite(fields: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(fields).flatMap(([written, value]): [string, unknown][] => {
    const name = camelCase(written);
    if (typeof value !== "string") return value === null || value === undefined ? [] : [[name, value]];
    const text = value.replaceAll("\r\n", "\n").trim().toWellFormed();
    return text ? [[name, name === "action" || name === "format" ? text.toLowerCase() : text]] : [];
  });
  return Object.fromEntries(entries);
}
