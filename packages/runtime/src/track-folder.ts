import { access, constants, mkdir } from "node:fs/promises";
import { resolve } from "node:path";
import { Failure } from "@mediabus/core/failure";

/** Makes the folder and gives its full path. Call it before paying: it throws a `Failure` if no track could be saved. */
export async function trackFolder(directory: string): Promise<string> {
  const folder = resolve(directory);
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Failure("badRequest", `Tracks cannot be saved in ${folder} (${code}). Choose another folder.`);
  }
  return folder;
}
