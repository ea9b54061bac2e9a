import * as z from "zod";
import type { ApiRequest } from "../api/envelope.ts";
import { Failure } from "../failure.ts";
import { plainWords, problemsOf } from "../parsing/problems.ts";
import { camelCase, MusicCallContext, MusicGenerateArguments, maxReferenceImages } from "./arguments.ts";

const maxMetadataBytes = 16 * 1024;
const maxMetadataDepth = 20;
const Call = z.object({ arguments: MusicGenerateArguments });
const Caller = z.object({ context: MusicCallContext });

/** The arguments of `music_generate`, with `image` merged into `images`. */
export type MusicCall = Omit<MusicGenerateArguments, "image"> & { images: string[] };

export function parseCall(request: Pick<ApiRequest, "arguments">): MusicCall {
  const { image, images = [], ...rest } = parse(Call, { arguments: tidy(request.arguments) }).arguments;
  const all = [...new Set([image ?? "", ...images].map((reference) => reference.trim()))].filter(Boolean);
  if (all.length > maxReferenceImages) {
    throw new Failure("badRequest", `There are ${all.length} reference images. Send at most ${maxReferenceImages}.`);
  }
  return { ...rest, images: all };
}

export function parseContext(request: Pick<ApiRequest, "context">): MusicCallContext {
  const { context } = parse(Caller, {
    context: { ...tidy(request.context), tenant: request.context.tenant || undefined },
  });
  if (isDeeperThan(maxMetadataDepth, context.metadata)) {
    throw new Failure("tooLarge", `context.metadata is nested over ${maxMetadataDepth} deep. Flatten it.`);
  }
  if (Buffer.byteLength(JSON.stringify(context.metadata)) > maxMetadataBytes) {
    throw new Failure("tooLarge", "context.metadata is over 16 KB. Keep the data elsewhere and pass its id.");
  }
  return context;
}

function parse<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const { data, error } = schema.safeParse(input, { error: plainWords });
  if (error) throw new Failure("badRequest", problemsOf(error).join(" "));
  return data;
}

/** Models write null or "" for what they leave out, names in snake case, and choices in capitals. */
function tidy(fields: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(fields).flatMap(([written, value]): [string, unknown][] => {
    const name = camelCase(written);
    if (typeof value !== "string") return value === null ? [] : [[name, value]];
    const text = value.replaceAll("\r\n", "\n").trim().toWellFormed();
    return text ? [[name, name === "action" || name === "format" ? text.toLowerCase() : text]] : [];
  });
  return Object.fromEntries(entries);
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(depth - 1, member));
}
