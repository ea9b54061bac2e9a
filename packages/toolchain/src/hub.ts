import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { cachePath } from "./cache.js";
import { streamDownload } from "./download.js";
import type { Progress } from "./progress.js";

/** A model as its makers publish it. */
export interface Repository<File extends string = string> {
  /** Unset for Hugging Face. */
  hub?: "modelscope";
  /** `owner/repository`. */
  name: string;
  revision: string;
  /** The SHA-256 of each file that we take. */
  files: Record<File, string>;
}

/**
 * Gives a file's bytes from the user's own copy of the repository, unchecked, or else from the hub. A wrong hash is
 * thrown after the last chunk, so read to the end before trusting any.
 */
export async function* streamModelFile<File extends string>(
  repository: Repository<File>,
  file: NoInfer<File>,
  progress: Progress,
): AsyncGenerator<Uint8Array> {
  const folder = ownFolder(repository);
  if (!folder) {
    const url = `${addressOf(repository)}/${repository.name}/resolve/${repository.revision}/${file}`;
    const sha256 = repository.files[file];
    // Models that are set up side by side may have a file in common.
    const partPath = cachePath(`downloads/${basename(repository.name)}-${sha256}`);
    return yield* streamDownload({ url, sha256, progress, partPath });
  }
  if (!existsSync(join(folder, file))) {
    throw new Error(`${folder} has no ${file}. Add it, or remove that folder from MEDIABUS_MODELS_DIR.`);
  }
  yield* createReadStream(join(folder, file), { highWaterMark: 2 ** 20 });
}

export function readModelFile<File extends string>(
  repository: Repository<File>,
  file: NoInfer<File>,
  progress: Progress,
): Promise<Buffer> {
  return buffer(streamModelFile(repository, file, progress));
}

/** Puts a file in `folder`, and gives its path. Call it from a recipe, which discards failures. */
export async function saveModelFile<File extends string>(
  repository: Repository<File>,
  file: NoInfer<File>,
  folder: string,
  progress: Progress,
): Promise<string> {
  const path = join(folder, file);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, streamModelFile(repository, file, progress));
  return path;
}

/** Keeps what is made from the user's own files apart from the pinned model, and has it remade when they change. */
export function modelCacheName(name: string, repository: Repository): string {
  const folder = ownFolder(repository);
  if (!folder) return name;
  const versions = Object.keys(repository.files).map((file) => {
    const stats = statSync(join(folder, file), { throwIfNoEntry: false });
    return [stats?.size, stats?.mtimeMs];
  });
  const hash = createHash("sha256").update(JSON.stringify([folder, versions]));
  return `${name}-own-${hash.digest("hex").slice(0, 12)}`;
}

/** The variables are those with which each hub's own clients are pointed at a mirror. */
function addressOf({ hub }: Repository): string {
  const { HF_ENDPOINT, MODELSCOPE_ENDPOINT } = process.env;
  const address = hub ? MODELSCOPE_ENDPOINT || "https://modelscope.cn" : HF_ENDPOINT || "https://huggingface.co";
  return address.replace(/\/+$/, "") + (hub ? "/models" : "");
}

function ownFolder({ name }: Repository): string | undefined {
  const root = process.env.MEDIABUS_MODELS_DIR;
  return root && existsSync(resolve(root, name)) ? resolve(root, name) : undefined;
}
