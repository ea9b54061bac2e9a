import { access, constants, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure } from "@mediabus/core/failure";
import type { Classification } from "@mediabus/core/files";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";

export function isUrl(input: string): boolean {
  return /^https?:\/\//i.test(input);
}

/** Gives each file's full path and leaves URLs alone. Runs first, so that a typing mistake costs no set-up. */
export function checkInputs(inputs: readonly string[]): Promise<string[]> {
  return Promise.all(inputs.map((input) => (isUrl(input) ? input : checkFile(input))));
}

async function checkFile(input: string): Promise<string> {
  // Results name files by `file:` URI, and people and agents hand those back.
  const path = input.startsWith("file://") ? fileURLToPath(input) : resolve(input);
  await access(path, constants.R_OK).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "EACCES") throw new Failure("unreadable", `${path} may not be read. Check its permissions.`);
    throw new Failure("notFound", `There is no file at ${path}. Check the name, and quote it if it has spaces.`);
  });
  const entry = await stat(path);
  if (entry.isDirectory()) throw new Failure("unsupported", `${path} is a folder. Name the files in it instead.`);
  if (!entry.isFile()) throw new Failure("unsupported", `${path} is a pipe or a device. Save it to a file first.`);
  return path;
}

export async function describeFile(path: string): Promise<Classification & { bytes: number }> {
  const source = await fileSource(path);
  return { ...(await classify(source)), bytes: source.bytes };
}
