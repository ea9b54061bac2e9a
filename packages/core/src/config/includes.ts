import { formatPath } from "../parsing/problems.ts";
import { ConfigError } from "./config-error.ts";
import { maxConfigBytes, parseJson5 } from "./json5.ts";
import { isObject, mapRead, type Path, type Schema } from "./read-parts.ts";

/** A file of the config. Its `name` is the same however it was reached. */
export interface ConfigPart {
  name: string;
  text: string;
  /** Opens a file that this one names, or throws a `ConfigError`. */
  include(path: string): ConfigPart;
}

const maxPathChars = 1024;
const maxDepth = 10;
/** A file counts each time that it is named, so these two bound files that name each other many times over. */
const maxFiles = 200;
const maxIncludedBytes = 2 * maxConfigBytes;

/** Replaces each `$include` as OpenClaw does: its files are merged in order, and then the keys beside it. */
export function resolveIncludes(written: unknown, file: Schema, root: ConfigPart | undefined): unknown {
  let files = 0;
  let bytes = 0;

  function resolve(value: unknown, schema: Schema, path: Path, chain: ConfigPart[]): unknown {
    const within = (part: unknown): unknown =>
      mapRead(part, schema, (member, inner, key) => resolve(member, inner, [...path, key], chain));
    if (!isObject(value) || !Object.hasOwn(value, "$include")) return within(value);

    const { $include, ...beside } = value;
    const place = formatPath([...path, "$include"]) + (chain.length > 1 ? ` in ${chain.at(-1)?.name}` : "");
    const included = [$include].flat().map((named) => {
      const part = open(named, place, chain);
      return resolve(parseJson5(part.text, part.name), schema, path, [...chain, part]);
    });
    const content = included.reduce(merge, {});
    if (Object.keys(beside).length === 0) return content;
    if (isObject(content)) return merge(content, within(beside));
    throw new ConfigError([`${place} has keys beside it, so its file must hold an object in { }.`]);
  }

  function open(named: unknown, place: string, chain: ConfigPart[]): ConfigPart {
    const refusal = (problem: string): ConfigError => new ConfigError([`${place} ${problem}`]);
    const parent = chain.at(-1);
    if (typeof named !== "string" || !named.trim() || named.length > maxPathChars)
      throw refusal("must be a path in quotes, or a list of them.");
    if (!parent) throw refusal("works only in a config file.");
    if (chain.length > maxDepth) throw refusal(`is nested over ${maxDepth} files deep. Flatten it.`);
    if (++files > maxFiles) throw refusal(`makes over ${maxFiles} included files. Merge some.`);
    let part: ConfigPart;
    try {
      part = parent.include(named);
    } catch (error) {
      throw error instanceof ConfigError ? refusal(`cannot be followed: ${error.problems.join(" ")}`) : error;
    }
    const names = chain.map(({ name }) => name);
    if (names.includes(part.name)) throw refusal(`goes in a circle: ${[...names, part.name].join(" -> ")}.`);
    bytes += Buffer.byteLength(part.text);
    if (bytes > maxIncludedBytes) throw refusal("brings the included files to over 2 MiB. Make them smaller.");
    return part;
  }

  return resolve(written, file, [], root ? [root] : []);
}

/** Lists are joined, objects are merged key by key, and of anything else the later wins. */
function merge(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (!isObject(earlier) || !isObject(later)) return later;
  const members = new Map(Object.entries(earlier));
  for (const [key, member] of Object.entries(later)) members.set(key, merge(members.get(key), member));
  return Object.fromEntries(members);
}
