import { parse } from "cfb";
import { damaged } from "../faults.ts";
import type { Input } from "../input.ts";

/** By their names in lower case. */
export type Streams = Map<string, Buffer>;

/** The streams at the top of a compound file. Those of the objects that it embeds lie deeper. */
export function streamsOf(input: Input): Streams {
  try {
    // The library hangs its own methods on what it is given.
    const { FullPaths: paths, FileIndex: entries } = parse(input.read().subarray());
    const root = paths[0] ?? "";
    return new Map(
      entries.flatMap(({ name, content }, at) =>
        content && paths[at] === root + name
          ? [[name.toLowerCase(), Buffer.isBuffer(content) ? content : Buffer.from(content)]]
          : [],
      ),
    );
  } catch {
    throw damaged();
  }
}

export function required<Value>(value: Value | undefined): Value {
  if (value === undefined) throw damaged();
  return value;
}
