import * as z from "zod";
import type { LocalFile } from "../files.ts";
import { stableId } from "../ids.ts";

/** Where outputs go: `results/`, `tracks/`, and `work/` for what only a running job needs. */
export interface ResultStore {
  uriOf(key: string): string;
  put(key: string, content: string | Uint8Array, contentType: string): Promise<void>;
  putFile(key: string, file: LocalFile): Promise<void>;
  /** Nothing if there is no such key. */
  getText(key: string): Promise<string | undefined>;
}

const maxInlineBytes = 4096;

/** A value of any size in a row: there as JSON if it is short, else as the key of an object that holds it. */
export const Stash = z.union([z.object({ json: z.string() }), z.object({ key: z.string() })]);
export type Stash = z.infer<typeof Stash>;

const StashedObject = z.object({ formatVersion: z.literal(1), value: z.unknown() });

export async function stash(results: ResultStore, folder: string, value: unknown): Promise<Stash> {
  const json = JSON.stringify(value);
  if (utf8Length(json) <= maxInlineBytes) return { json };
  // Named by content, so that a writer who lost a race cannot change what the winner points to.
  const key = `${folder}/${stableId(json)}.json`;
  await results.put(key, JSON.stringify({ formatVersion: 1, value }), "application/json");
  return { key };
}

export async function unstash<Value>(results: ResultStore, stashed: Stash, schema: z.ZodType<Value>): Promise<Value> {
  const value = await unstashIfKept(results, stashed, schema);
  if (value === undefined) throw new Error("An object that a row points to is missing from the results");
  return value;
}

/** For another message's value, which may have been deleted since. */
export async function unstashIfKept<Value>(
  results: ResultStore,
  stashed: Stash,
  schema: z.ZodType<Value>,
): Promise<Value | undefined> {
  if ("json" in stashed) return schema.parse(JSON.parse(stashed.json));
  const text = await results.getText(stashed.key);
  return text === undefined ? undefined : schema.parse(StashedObject.parse(JSON.parse(text)).value);
}

/** An object that a row points to. Rows expire first, so its absence is a fault. */
export async function requireText(results: ResultStore, key: string): Promise<string> {
  const text = await results.getText(key);
  if (text === undefined) throw new Error(`${key} is missing from the results`);
  return text;
}

export function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}
