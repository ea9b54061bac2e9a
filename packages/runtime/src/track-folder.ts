import { access, constants, mkdir, writeFile } from "node:fs/promises";
import { join, parse, resolve } from "node:path";
import { Failure } from "@mediabus/core/failure";

/** Makes the folder and gives its full path. Call it before paying: it throws a `Failure` if nothing could be saved. */
export async function trackFolder(directory: string, what = "Tracks"): Promise<string> {
  const folder = resolve(directory);
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Failure("badRequest", `${what} cannot be saved in ${folder} (${code}). Choose another folder.`);
  }
  return folder;
}

/** Never over another file: a name that is taken gains a number. */
export async function writeNewFile(folder: string, filename: string, content: string | Uint8Array): Promise<string> {
  const { name, ext } = parse(filename);
  for (let copy = 1; ; copy++) {
    const path = join(folder, copy === 1 ? filename : `${name}-${copy}${ext}`);
    try {
      await writeFile(path, content, { flag: "wx" });
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}
