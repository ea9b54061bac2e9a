import { realpath } from "node:fs/promises";
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Failure } from "@mediabus/core/failure";
import { isUrl } from "@mediabus/runtime/inputs";

/** The folders that an agent may read under, with their links resolved. */
export type Roots = readonly string[];

export function namedRoots(folders: string[]): Promise<Roots> {
  const missing = (folder: string): Failure => new Failure("badRequest", `There is no folder ${folder} for --root.`);
  return Promise.all(folders.map((folder) => realpath(folder).catch(() => Promise.reject(missing(folder)))));
}

/** One that this machine lacks allows nothing. */
export async function clientsRoots(uris: string[]): Promise<Roots> {
  return (await Promise.all(uris.map((uri) => realPathOf(uri)))).flatMap((path) => path ?? []);
}

/** Some clients start their servers in `/`, which nobody chose and which would confine nothing. */
export async function workingRoots(folder: string): Promise<Roots> {
  const path = await realpath(folder);
  return path === dirname(path) ? [] : [path];
}

/**
 * Leaves a web URL alone, and gives anything else as the `file:` URI of the real file, which nothing later can take
 * for another. A missing file gets the same refusal as a forbidden one, so that an agent cannot tell what is there.
 */
export async function confine(input: string, roots: Roots): Promise<string> {
  if (isUrl(input)) return input;
  const path = await realPathOf(input, roots[0]);
  if (path && roots.some((root) => isInPlainSight(path, root))) return pathToFileURL(path).href;
  const rule = roots.length > 0 ? `It reads only under ${roots.join(" and ")}, and nothing hidden.` : "It has no root.";
  const advice = "Check the name, or ask the user to start it with --root FOLDER.";
  throw new Failure("notFound", `There is no file at ${input} that this server may read. ${rule} ${advice}`);
}

/** Secrets live in `.env`, `.git` and `.ssh`. The way out of a folder, `..`, starts with a dot too. */
function isInPlainSight(path: string, root: string): boolean {
  const steps = relative(root, path).split(sep);
  return !steps.some((step) => step.startsWith("."));
}

async function realPathOf(input: string, base = "."): Promise<string | undefined> {
  try {
    return await realpath(/^file:/i.test(input) ? fileURLToPath(input) : resolve(base, input));
  } catch {
    return undefined;
  }
}
